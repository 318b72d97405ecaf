"""A second edge enters a port that takes only one.

This holds even if the two edges come from branches that are never both taken. Only a `join`, a `brief` and the ports
`feedback` and `next` take several edges.
"""

from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for name in workflow.nodes:
        single = [edge for edge in graph.entering[name] if not graph.in_port(edge).many]
        if len(single) > 1:
            message = f"{name!r} takes one edge, and `{single[0]}` enters it already."
            hint = f"Add a node `{{type: join}}`, wire these edges to it, and wire it to {name!r}."
            yield at_edge(single[1], message, hint)
