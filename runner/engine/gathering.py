"""Makes one value of several results, for a join and for a map with a body."""

from typing import NamedTuple

from runner.content.items import is_item
from runner.content.markdown import demote_headings, escape
from runner.content.values import Value, as_text, item_heading, shorten
from runner.engine.context import Arrival, Visit

_LONGEST_HEADING = 300


class Result(NamedTuple):
    value: Value
    task: Value = None
    heading: str | None = None
    """Set if it is no task's result."""


def results_of(visit: Visit, arrival: Arrival) -> list[Result]:
    """What one arrival brings. From a map with a body, that is the result of each task."""
    source, step = arrival.edge.source, arrival.step
    node = visit.scope.workflow.nodes[source]
    if node.has_body and step.port == "out":
        return [Result(value, task) for task, value in step.kept]
    if step.origin:
        return [Result(arrival.value, visit.run.steps[step.origin[0]].tasks[step.origin[1]][1])]
    return [Result(arrival.value, heading=" ".join(node.description.split()) or source)]


def gathered(results: list[Result], *, of_one_map: bool, as_list: bool = False) -> Value:
    if of_one_map and all(is_item(result.task) for result in results):
        return [{**result.task, "result": result.value} for result in results]
    if as_list:
        return [result.value for result in results]
    return results[0].value if len(results) == 1 else sections(results)


def sections(results: list[Result]) -> str:
    return "\n\n".join(
        f"### {_heading(result)}\n\n{demote_headings(as_text(result.value).strip(), below=3)}".strip()
        for result in results
    )


def _heading(result: Result) -> str:
    if result.heading is not None:
        return result.heading
    task = result.task
    return item_heading(task) if is_item(task) else escape(shorten(as_text(task), _LONGEST_HEADING))
