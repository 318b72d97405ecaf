"""What leaves a node that failed with `on_error: route`."""

from dataclasses import replace

from runner.content.items import is_item, is_items, item_handle
from runner.content.values import Value
from runner.core.errors import RunError
from runner.engine.context import Scope, Visit
from runner.engine.outside_text import is_reached
from runner.kinds.node import ERROR
from runner.language.graph import reach
from runner.records.steps import Outcome, Step
from runner.security.secrets import redact_error


def routed(visit: Visit, error: RunError, ended: Outcome) -> Outcome:
    message = redact_error(str(error))
    visit.warn(f"Failed, and left by `error`: {message}")
    return replace(
        ended,
        port=ERROR.name,
        value=described(visit, error, message),
        branch_error=(error.kind, message),
        dropped=[*ended.dropped, *map(item_handle, _items_lost(visit.scope, visit.key))],
        quotes=visit.node.sends_requests or is_reached(visit),  # a message can repeat what a server or a feed said
    )


def described(visit: Visit, error: RunError, message: str) -> Value:
    return {
        "node": error.node or visit.path,
        "kind": error.kind,
        "message": visit.run.withholder.without_blocked(message),
    }


def is_routed(step: Step | Outcome) -> bool:
    """A branch of a router or a switch can be named `error` too."""
    return step.port == ERROR.name and step.branch_error is not None


def is_an_error(visit: Visit) -> bool:
    """Whether the value came from an `error` port, directly or through nodes that passed it on."""
    return any(is_routed(step) and step.value == visit.value for step in list(visit.run.steps.values()))


def _items_in(value: Value) -> list[Value]:
    return [value] if is_item(value) else list(value) if is_items(value) else []


def _items_lost(scope: Scope, key: str) -> list[Value]:
    """Those that a step was given, or that its input was made from. The error branch can answer without them."""
    for around in scope.outwards():
        if items := _items_before(around, key.removeprefix(around.key).partition("/")[0]):
            return items
        if around.all_tasks:  # a map's body, whose other tasks lose nothing
            return _items_in(around.task)
    return []


def _items_before(scope: Scope, step: str) -> list[Value]:
    """`step` is one part of a key, as in `node@0#2`."""
    graph, latest, failed = scope.workflow.graph, scope.latest, step.partition("@")[0]
    if dispatcher := graph.dispatcher(failed):
        return _items_in(latest[dispatcher].tasks[int(step.rpartition("#")[2])][1])

    def held(name: str) -> list[Value]:
        return _items_in(latest[name].value) if name in latest and name != failed else []

    before = reach([failed], lambda name: [] if held(name) else [edge.source for edge in graph.feeds(name)])
    return [item for name in sorted(before) for item in held(name)]
