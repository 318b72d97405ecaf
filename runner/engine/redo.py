"""Which finished steps another attempt must take again, because with them the run would only fail the same way."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from runner.core.errors import RunError
from runner.engine.context import Run
from runner.language.mounts import mounted
from runner.language.workflow import Workflow
from runner.records.steps import Step

# Failures that the gap left by a skipped branch can cause.
_FROM_A_GAP = ("exhausted", "input", "python", "template")


def mark_for_redo(run: Run, workflow: Workflow, error: RunError) -> None:
    """Done as the run fails, since whoever reopens it later has the ledger but not the graph."""
    steps = run.services.journal.steps()
    if causes := _causes(steps, error):
        run.services.journal.save_step(replace(causes[0], redo=_with_dependants(run, workflow, steps, causes)))


def _causes(steps: list[Step], error: RunError) -> list[Step]:
    skipped = tuple(f"{step.key}{mark}" for step in steps if step.branch_error for mark in "/#")  # mounts, bodies
    failed = [step for step in steps if step.failed and not step.key.startswith(skipped)]
    # A workflow that failed although none of its own nodes did was left with no answer by its skips.
    unanswered = {"", *(f"{step.key}/" for step in failed)} - {step.scope for step in failed}
    blamed = ("",) if error.kind in _FROM_A_GAP else tuple(unanswered)
    exhausted = [step for step in steps if step.failed and "exhausted" in step.decisions]
    return [
        *(step for step in steps if step.branch_error and step.key.startswith(blamed)),
        *(step for step in exhausted if step.key.startswith(blamed) or not step.key.startswith(skipped)),
    ]


def _with_dependants(run: Run, workflow: Workflow, steps: list[Step], causes: list[Step]) -> list[str]:
    """The causes, the mounts around them, and each step downstream that ended later. `steps` are in that order."""
    stale: dict[str, set[str]] = defaultdict(set)  # by scope, the names of nodes
    redo: set[str] = set()

    def spread(cause: Step) -> None:
        inside = workflow
        for scope, name, key in _levels(cause):
            redo.add(key.rpartition("#")[0] if key != cause.key and inside.nodes[name].has_body else key)
            stale[scope] |= inside.graph.downstream(edge.target for edge in inside.graph.leaving[name])
            if key != cause.key:
                inside = mounted(run.repo, inside, name)

    for cause in causes:
        if "exhausted" in cause.decisions:  # its count is kept in the loop's earlier laps, so they go too
            spread(cause)
    pending = {cause.key for cause in causes}
    for step in steps:
        if step.key in pending:
            spread(step)
        elif any(name in stale[scope] for scope, name, _ in _levels(step)):
            redo.add(step.key)
    return sorted(redo)


def _levels(step: Step) -> Iterator[tuple[str, str, str]]:
    """The scope, node and key of each mount's step around it, outermost first, and then its own."""
    scope = ""
    for part in step.key.split("/"):
        yield scope, part.partition("@")[0], scope + part
        scope += f"{part}/"
