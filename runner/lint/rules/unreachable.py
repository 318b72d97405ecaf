"""No path leads to a node from the start of the run.

If several nodes in a row are cut off, only the first is reported.
"""

from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_node

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    reached = graph.downstream(graph.starts)
    # Only the head of a stranded stretch is reported: wiring that mends the rest.
    for name in sorted(workflow.nodes, key=lambda name: bool(graph.feeds(name))):
        if name not in reached:
            reached |= graph.downstream([name])
            message = f"No start leads to {name!r}, so it would never run."
            yield at_node(name, message, "Wire an edge into it, or remove it.")
