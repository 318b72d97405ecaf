"""A file names a node that the workflow does not have.

The name may be in an edge, a supervisor's `fallback`, an override, a target's `output` or a test. The rule is also
broken if a `brief` has a section for a node that is not wired into it, or has no section for a node that is.
"""

from runner.core.errors import suggest
from runner.language.file import File
from runner.language.mounts import mounts_of
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Workflow):
        yield from _in_workflow(file, context)
    elif isinstance(file, Schedule) and (workflow := context.workflow(file.workflow)):
        outputs = [name for name, node in workflow.nodes.items() if node.delivers()]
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
    feeders: dict[str, dict[str, None]] = {}
    for edge in workflow.edges:
        feeders.setdefault(edge.target, {})[edge.source] = None
    for name, node in workflow.nodes.items() if first_uses.keys() <= workflow.nodes.keys() else ():
        for at, message, hint in node.feeder_faults(name, list(feeders.get(name, ())), workflow.nodes):
            yield Problem(("nodes", name, *at), message, hint, on_key=True)
    for at, fallback in workflow.marked["worker"]:
        workers = [edge.target for edge in workflow.edges if edge.source == at[1]]
        misspelt = any(worker not in workflow.nodes for worker in workers)
        if fallback not in (workflow.nodes if misspelt or not workers else workers):
            message = f"{at[1]!r} has no worker {fallback!r} to fall back on."
            yield Problem(at, message, suggest(fallback, workers, "workers"))
    for name, mount in mounts_of(workflow).items():
        for inner in mount.overrides:
            if (child := context.declared(mount.uses)) and inner not in child.nodes:
                message = f"{child.name!r} has no node {inner!r} to override."
                yield Problem(("nodes", name, "overrides", inner), message, suggest(inner, child.nodes, "nodes"), True)
