"""An edge, a `fallback` or an override names a node that is not there."""

from runner.base.errors import suggest
from runner.lint.context import Context, Problems, at_edge
from runner.spec.workflow import Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    # A name that is used twice is one mistake.
    first_uses = {name: edge for edge in reversed(workflow.edges) for name in (edge.target, edge.source)}
    for name, edge in first_uses.items():
        if name not in workflow.nodes:
            yield at_edge(edge, f"There is no node {name!r}.", suggest(name, workflow.nodes, "nodes"))
