from runner.content.items import is_item
from runner.content.markdown import demote_headings, escape
from runner.content.values import Value, as_text, item_heading, shorten
from runner.engine.context import Arrival, Visit
from runner.language.templates import render_text
from runner.nodes.join.spec import Join
from runner.records.steps import Outcome

_LONGEST_HEADING = 300


def run(node: Join, visit: Visit) -> Outcome:
    arrivals = _in_order(visit)
    if node.title is None and _only_a_map_over_items(visit, arrivals):
        return Outcome(value=[{**_task(visit, arrival), "result": arrival.value} for arrival in arrivals])
    if node.title is None and len(arrivals) == 1:
        return Outcome(value=arrivals[0].value)
    sections = [
        f"### {_heading(visit, arrival)}\n\n{demote_headings(as_text(arrival.value).strip(), below=3)}".strip()
        for arrival in arrivals
    ]
    if node.title is not None:
        values = [arrival.value for arrival in arrivals]
        title = render_text(node.title, visit.variables(values[0] if len(values) == 1 else values, node.title))
        sections.insert(0, f"# {' '.join(title.split())}")
    return Outcome(value="\n\n".join(sections))


def _in_order(visit: Visit) -> list[Arrival]:
    """Edge order, with one fan-out's tasks together where the first of its edges is."""
    graph = visit.scope.workflow.graph
    places: dict[str, int] = {}
    order = {}
    for place, edge in enumerate(graph.entering[visit.name]):
        dispatcher = graph.dispatcher(edge.source)
        order[edge] = places.setdefault(dispatcher, place) if dispatcher else place
    return sorted(visit.arrivals, key=lambda arrival: (order[arrival.edge], (arrival.step.origin or ("", 0))[1]))


def _only_a_map_over_items(visit: Visit, arrivals: list[Arrival]) -> bool:
    workflow = visit.scope.workflow
    feeds = workflow.graph.feeds_by_source(visit.name)
    dispatcher = workflow.graph.dispatcher(feeds[0].source)
    from_a_map = len(feeds) == 1 and dispatcher is not None and workflow.nodes[dispatcher].splits_value
    return from_a_map and all(is_item(_task(visit, arrival)) for arrival in arrivals)


def _task(visit: Visit, arrival: Arrival) -> Value:
    assert arrival.step.origin
    key, number = arrival.step.origin
    return visit.run.steps[key].tasks[number][1]


def _heading(visit: Visit, arrival: Arrival) -> str:
    if not arrival.step.origin:
        source = arrival.edge.source
        return " ".join(visit.scope.workflow.nodes[source].description.split()) or source
    task = _task(visit, arrival)
    return item_heading(task) if is_item(task) else escape(shorten(as_text(task), _LONGEST_HEADING))
