"""The same edge is written twice."""

from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    written = set()
    for edge in workflow.edges:
        if edge[:4] in written:
            yield at_edge(edge, f"`{edge}` is written twice.", "Remove one.")
        written.add(edge[:4])
