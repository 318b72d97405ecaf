from runner.content.items import is_item
from runner.content.markdown import literal
from runner.content.values import Value, as_text, shorten
from runner.engine.context import Arrival, Visit
from runner.language.templates import render_text
from runner.nodes.brief.failures import failures
from runner.nodes.brief.layout import lay_out
from runner.nodes.brief.spec import Brief
from runner.records.steps import Outcome

_LONGEST_TASK = 300


def run(node: Brief, visit: Visit) -> Outcome:
    parts = [
        f"## {literal(heading)}\n\n{body}"
        for name, heading in node.sections.items()
        if (body := _section([arrival for arrival in visit.arrivals if arrival.edge.source == name], visit))
    ]
    foot = failures(node, visit)
    if not parts:
        # A day on which something could not be read must not pass for a quiet one.
        why = " ".join(" ".join(filter(None, failure)) for failure in foot)
        return Outcome(port=None, branch_error=("source", f"The brief had nothing to show. {why}") if foot else None)
    if node.title and (title := literal(render_text(node.title, visit.variables("", node.title)))):
        parts.insert(0, f"# {title}")
    if foot:
        parts += ["---", "\n".join(f"- {' '.join(map(literal, filter(None, failure)))}" for failure in foot)]
    return Outcome(value="\n\n".join(parts))


def _section(arrivals: list[Arrival], visit: Visit) -> str:
    """A map's worker brings an arrival for each task."""
    tasks = [_task(arrival, visit) for arrival in arrivals]
    pairs = list(zip(tasks, arrivals, strict=True))
    if tasks and all(map(is_item, tasks)):
        return lay_out([task | {"result": arrival.value} for task, arrival in pairs], visit.run.slot)
    return "\n\n".join(
        f"### {literal(shorten(as_text(task), _LONGEST_TASK))}\n\n{body}" if task is not None else body
        for task, arrival in pairs
        if (body := lay_out(arrival.value, visit.run.slot, below=2 if task is None else 3))
    )


def _task(arrival: Arrival, visit: Visit) -> Value:
    """The element that a map gave to this worker, if one did."""
    workflow = visit.scope.workflow
    dispatcher = workflow.graph.dispatcher(arrival.edge.source)
    if not (dispatcher and workflow.nodes[dispatcher].splits_value and arrival.step.origin):
        return None
    key, number = arrival.step.origin
    return visit.run.steps[key].tasks[number][1]
