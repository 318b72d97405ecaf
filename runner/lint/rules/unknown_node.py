"""An edge, a `fallback`, an override or a target names a node that is not there."""

from runner.base.errors import suggest
from runner.kinds.nodes.output import Output
from runner.kinds.nodes.supervisor import Supervisor
from runner.kinds.nodes.workflow import Mount
from runner.lint.context import Context, Problems, at_edge
from runner.spec.file import File
from runner.spec.schedule import Schedule
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Workflow):
        yield from _in_workflow(file, context)
    elif isinstance(file, Schedule) and (workflow := context.workflow(file.workflow)):
        outputs = [name for name, node in workflow.nodes.items() if isinstance(node, Output) and node.deliver]
        for place, target in enumerate(file.deliver):
            if target.output and target.output not in outputs:
                message = f"{workflow.name!r} has no output {target.output!r} that can be delivered."
                yield Problem(("deliver", place, "output"), message, suggest(target.output, outputs, "outputs"))


def _in_workflow(workflow: Workflow, context: Context) -> Problems:
    # A name that is used twice is one mistake.
    first_uses = {name: edge for edge in reversed(workflow.edges) for name in (edge.target, edge.source)}
    for name, edge in first_uses.items():
        if name not in workflow.nodes:
            yield at_edge(edge, f"There is no node {name!r}.", suggest(name, workflow.nodes, "nodes"))
    for name, node in workflow.nodes.items():
        if isinstance(node, Supervisor) and node.fallback:
            workers = [edge.target for edge in workflow.edges if edge.source == name]
            misspelt = any(worker not in workflow.nodes for worker in workers)
            if node.fallback not in (workflow.nodes if misspelt or not workers else workers):
                message = f"{name!r} has no worker {node.fallback!r} to fall back on."
                yield Problem(("nodes", name, "fallback"), message, suggest(node.fallback, workers, "workers"))
        elif isinstance(node, Mount) and node.overrides and (child := context.declared(node.uses)):
            for inner in node.overrides:
                if inner not in child.nodes:
                    message = f"{child.name!r} has no node {inner!r} to override."
                    yield Problem(
                        ("nodes", name, "overrides", inner), message, suggest(inner, child.nodes, "nodes"), True
                    )
