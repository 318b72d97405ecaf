"""An edge carries something that its port cannot take."""

from runner.kinds.nodes import KINDS
from runner.lint.context import Context, Problems, at_edge
from runner.spec.edges import Edge
from runner.spec.graph import Graph
from runner.spec.workflow import Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for edge in workflow.edges:
        taken, target = graph.in_port(edge).type, workflow.nodes[edge.target]
        if taken == "value" and all(port.type != "tasks" for port in workflow.nodes[edge.source].outs):
            continue  # it takes anything but tasks, which no port passes on
        carried = graph.carries(edge)
        if taken == "feedback" and carried != "feedback":
            hint = "Only a grader's `revise` and an approval's `rejected` give feedback."
            yield at_edge(
                edge, f"`{edge}` carries no feedback, so {edge.target!r} would have nothing to revise by.", hint
            )
        elif carried == "tasks" and not target.can_work:
            workers = ", ".join(name for name, kind in KINDS.items() if kind.can_work)
            message = f"`{edge}` sends tasks to the {target.type} {edge.target!r}, which cannot work on them."
            yield at_edge(edge, message, f"Put a worker between them: {workers}.")
        elif taken == "items" and carried != "items" and not _from_python(graph, edge):
            hint = "Items come from a fetch, a rank, the untitled join of a map over items, or a python node."
            yield at_edge(edge, f"The {target.type} {edge.target!r} needs items, and `{edge}` carries none.", hint)


def _from_python(graph: Graph, edge: Edge) -> bool:
    """Directly, or through ports that pass it on."""
    passed = set()
    while edge not in passed and (before := graph.passed_on(edge)):
        passed.add(edge)
        edge = before
    return graph.nodes[edge.source].type == "python"
