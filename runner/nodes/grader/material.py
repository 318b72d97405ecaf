"""What a candidate must be faithful to: what its writer was given, and what sources and tools gave in the run."""

from collections.abc import Iterator

from runner.content.items import is_item
from runner.content.values import Value
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.kinds.node import Node
from runner.language.graph import reach
from runner.language.templates import render_text
from runner.models.prompts import skill_text
from runner.nodes.guard.run import apply_rules
from runner.nodes.guard.spec import Guard


def material(visit: Visit, *, for_a_model: bool) -> str:
    """`for_a_model` leaves out what the guards before the grader take out."""
    run, workflow = visit.run, visit.scope.workflow
    steps = sorted(list(run.steps.values()), key=lambda step: step.key)  # noqa: C414 - other threads add steps
    calls = [*run.services.journal.tool_calls(), *list(run.tool_calls.values())]
    values = [
        *_given_to_writers(visit),
        *(step.value for step in steps if step.fetched and step.port == "out"),
        *(step.fetched["unread"] for step in steps if step.fetched),  # a brief names these at its foot
        *(call.result for call in calls if not call.failed),
    ]
    whole = guarded = "\n".join(dict.fromkeys(map(_as_lines, values)))
    before = workflow.graph.upstream(visit.name)
    for name, node in workflow.nodes.items():
        if isinstance(node, Guard) and name in before:
            guarded = apply_rules(node, guarded)
    return guarded if for_a_model or guarded == whole else f"{whole}\n{guarded}"


def written_in(candidate: Value) -> str:
    """A structured reply is judged by its values, and an item by what a model added to it."""
    if isinstance(candidate, list):
        return "\n".join(map(written_in, candidate))
    if is_item(candidate):
        return written_in([candidate.get("summary"), candidate.get("result")])
    return written_in(list(candidate.values())) if isinstance(candidate, dict) else _as_lines(candidate)


def _writes(node: Node) -> bool:
    """A router or a grader asks a model too, but passes its value on."""
    is_branch = any(port.type == "same" for port in node.out_ports())
    return node.is_mount or (any(node.model_calls()) and not is_branch)


def _given_to_writers(visit: Visit) -> Iterator[Value]:
    """The writers are the nearest nodes upstream that write. What they wrote, in any lap, vouches for nothing."""
    workflow, latest = visit.scope.workflow, visit.scope.latest

    def feeders(name: str) -> list[str]:
        return [edge.source for edge in workflow.graph.feeds(name)]

    between = reach(feeders(visit.name), lambda name: [] if _writes(workflow.nodes[name]) else feeders(name))
    for name in sorted(between & latest.keys()):
        node = workflow.nodes[name]
        if not _writes(node):
            # A start's value is no model's, nor is what a title holds apart from the values of nodes.
            variables = visit.variables("") | {"nodes": dict.fromkeys(workflow.nodes, "")}
            templates = (_rendered(template, variables) for template in node.texts("template"))
            yield from templates if feeders(name) else [latest[name].value]
            continue
        steps = [latest[feeder] for feeder in feeders(name) if feeder in latest]
        for value in [value for step in steps for value in [task for _, task in step.tasks] or [step.value]] or [""]:
            yield value
            variables = visit.variables(value)
            variables["nodes"] = variables["nodes"] | dict.fromkeys(workflow.graph.downstream([name]), "")
            yield from (_rendered(template, variables) for template in node.texts("template"))
        yield from (skill_text(visit, skill) for skill in node.texts("skill"))


def _rendered(template: str, variables: dict[str, Value]) -> str:
    try:
        return render_text(template, variables)
    except RunError:  # it reads a field of a draft, which is blanked here
        return template


def _as_lines(value: Value) -> str:
    """Not as JSON, whose escapes would hide names and quotations. An id's digits vouch for nothing."""
    if isinstance(value, dict):
        kept = {key: inner for key, inner in value.items() if not (key == "id" and is_item(value))}
        return "\n".join(("" if key in ("title", "text") else f"{key}: ") + _as_lines(kept[key]) for key in kept)
    if isinstance(value, list):
        return "\n".join(map(_as_lines, value))
    return "" if value is None else str(value)
