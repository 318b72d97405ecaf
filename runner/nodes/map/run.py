from runner.content.items import is_item, item_handle
from runner.content.values import as_text
from runner.engine.context import Visit
from runner.nodes.map.body import run_body
from runner.nodes.map.spec import Map
from runner.records.steps import Outcome


def run(node: Map, visit: Visit) -> Outcome:
    if isinstance(visit.value, list):
        elements = visit.value
    elif isinstance(visit.value, dict):
        elements = [visit.value]
    else:
        elements = [line.strip() for line in as_text(visit.value).splitlines()]
    elements = [element for element in elements if not isinstance(element, str) or element.strip()]
    kept, cut = elements[: node.max_tasks], elements[node.max_tasks :]
    if cut:
        visit.warn(f"It kept the first {node.max_tasks} of {len(elements)} tasks, as `max_tasks` allows.")
    dropped = [item_handle(element) for element in cut if is_item(element)]
    if node.body:
        return run_body(node, visit, kept, dropped)
    worker = visit.scope.workflow.graph.workers(visit.name)[0]
    return Outcome(
        port="out" if kept else None,
        value=kept,
        tasks=[(worker, element) for element in kept],
        dropped=dropped,
    )
