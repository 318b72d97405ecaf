"""What a run's graph is drawn from: its own files, and the path that it took."""

import dataclasses
from collections.abc import Iterable

from runner.language.workflow import Workflow
from runner.ledger.runs import RunRow
from runner.records.steps import Step
from runner.render.diagram import Mark, Wire, wire
from runner.runs.pin import Pin


def files_of(run: RunRow) -> Pin | None:
    """None if its files were a working tree's, and neither a copy nor a commit has them."""
    pin = Pin.of_run(run)
    if pin.committed or pin.snapshot:
        return pin
    return dataclasses.replace(pin, committed=True) if pin.commit and not pin.dirty else None


def path_taken(workflow: Workflow, steps: list[Step], waiting: Iterable[str]) -> tuple[dict[str, Mark], set[Wire]]:
    own = [step for step in steps if not step.scope]
    nodes: dict[str, Mark] = {step.node: "ran" for step in own}
    nodes |= {step.node: "failed" for step in own if step.failed or step.branch_error}
    nodes |= {node.partition("/")[0]: "waiting" for node in waiting}  # inside a mount, the mount waits
    edges = {
        wire(edge)
        for step in own
        for edge in workflow.graph.leaving.get(step.node, ())
        if edge.source_port == step.port and (not step.tasks or any(edge.target == name for name, _ in step.tasks))
    }
    return nodes, edges
