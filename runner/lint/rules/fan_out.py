"""The workers of a `map` or a `supervisor` are wired wrongly.

All the workers must feed one `join` and nothing else. A worker may not take feedback. A `map` may have only one worker.
"""

from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_node

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for name, node in workflow.nodes.items():
        if not node.most_tasks():
            continue
        workers = graph.workers(name)
        results = [edge for worker in workers for edge in graph.leaving[worker]]
        not_joins = [edge for edge in results if not workflow.nodes[edge.target].gathers()]
        # Errors may have a join of their own.
        joins = sorted({edge.target for edge in results if not graph.carries_an_error(edge)})
        revised = [edge for worker in workers for edge in graph.entering[worker] if graph.in_port(edge).loop]
        if node.splits_value and len(workers) > 1:
            message = f"The map {name!r} has {len(workers)} workers, and cannot choose between them."
            yield at_node(name, message, "Keep one, or use a supervisor.")
        elif not_joins:
            message = f"`{not_joins[0]}` would run {not_joins[0].target!r} once for each task of {name!r}."
            hint = "Wire each worker to one `{type: join}`, and to nothing else."
            if graph.carries_an_error(not_joins[0]):
                hint = "Wire a worker's `error` to the join of its results, or to a `{type: join}` of its own."
            yield at_node(name, message, hint)
        elif len(joins) > 1:
            message = f"The workers of {name!r} feed several joins: {', '.join(joins)}."
            yield at_node(name, message, "Wire them all to one.")
        elif revised:
            message = f"`{revised[0]}` revises a worker of {name!r}, without saying for which task."
            yield at_node(name, message, "Send the feedback to a supervisor, or mount a workflow that has the loop.")
