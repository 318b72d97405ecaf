"""An edge carries something that the port at its end cannot take.

A `feedback` port takes only feedback. The tasks of a `map` or a `supervisor` may go only to an `agent`, a `workflow` or
a `python` node. A `rank` and a `summarise` take only items. The rule `type` checks items that come out of a mounted
workflow.
"""

import functools

from runner.kinds.data_types import Incoming
from runner.language.edges import Edge
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge
from runner.lint.type_flow import inputs_type, rendered

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for edge in workflow.edges:
        taken, target = graph.in_port(edge).type, workflow.nodes[edge.target]
        if taken == "value" and not workflow.nodes[edge.source].most_tasks():
            continue  # it takes anything but tasks, which no port passes on
        carried = graph.carries(edge)
        if taken == "feedback" and carried != "feedback" and not graph.out_port(edge).may_return:
            hint = "Only a grader's `revise`, an approval's `rejected` and a switch with `max_attempts` give feedback."
            message = f"`{edge}` carries no feedback, so {edge.target!r} would have nothing to revise by."
            yield at_edge(edge, message, hint)
        elif carried == "tasks" and not target.can_work:
            workers = ", ".join(name for name, kind in context.repo.registry.kinds("nodes").items() if kind.can_work)
            message = f"`{edge}` sends tasks to the {target.type} {edge.target!r}, which cannot work on them."
            yield at_edge(edge, message, f"Put a worker between them: {workers}.")
        elif taken == "items" and carried != "items" and not _may_be_items(workflow, edge):
            hint = "Items come from a fetch, a rank, the untitled join of a map over items, a mount or a python node."
            yield at_edge(edge, f"The {target.type} {edge.target!r} needs items, and `{edge}` carries none.", hint)


def _may_be_items(workflow: Workflow, edge: Edge) -> bool:
    """Whether it comes from code, a mount or a list among the inputs: directly, or through ports that pass it on.

    The rule `type` looks into a mount.
    """
    graph, passed = workflow.graph, set()
    while edge not in passed and (before := graph.passed_on(edge)):
        passed.add(edge)
        edge = before
    if graph.carries_an_error(edge):
        return False
    node = graph.nodes[edge.source]
    if node.ins:
        return node.gives_any_type or node.is_mount
    inputs = inputs_type(workflow)
    incoming = Incoming((), inputs, functools.partial(rendered, lambda: {"inputs": inputs}))
    given = node.gives(edge.source_port, incoming)
    return given.only("array", "null") and given.may_hold_items
