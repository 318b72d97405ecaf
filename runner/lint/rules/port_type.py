"""An edge carries something that its port cannot take."""

from runner.language.edges import Edge
from runner.language.graph import Graph
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for edge in workflow.edges:
        taken, target = graph.in_port(edge).type, workflow.nodes[edge.target]
        if taken == "value" and not workflow.nodes[edge.source].most_tasks():
            continue  # it takes anything but tasks, which no port passes on
        carried = graph.carries(edge)
        if taken == "feedback" and carried != "feedback":
            hint = "Only a grader's `revise` and an approval's `rejected` give feedback."
            message = f"`{edge}` carries no feedback, so {edge.target!r} would have nothing to revise by."
            yield at_edge(edge, message, hint)
        elif carried == "tasks" and not target.can_work:
            workers = ", ".join(name for name, kind in context.repo.registry.kinds("nodes").items() if kind.can_work)
            message = f"`{edge}` sends tasks to the {target.type} {edge.target!r}, which cannot work on them."
            yield at_edge(edge, message, f"Put a worker between them: {workers}.")
        elif taken == "items" and carried != "items" and not _is_untyped(graph, edge):
            hint = "Items come from a fetch, a rank, the untitled join of a map over items, or a python node."
            yield at_edge(edge, f"The {target.type} {edge.target!r} needs items, and `{edge}` carries none.", hint)


def _is_untyped(graph: Graph, edge: Edge) -> bool:
    """Whether it comes from code: directly, or through ports that pass it on."""
    passed = set()
    while edge not in passed and (before := graph.passed_on(edge)):
        passed.add(edge)
        edge = before
    return graph.nodes[edge.source].gives_any_type
