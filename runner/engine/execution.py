"""Runs a workflow's graph to its end, from the start or from where it was left."""

from dataclasses import dataclass, replace

from runner.content.values import Value, as_text
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Paused, Run, Scope
from runner.engine.memory_writes import store_deferred
from runner.engine.redo import mark_for_redo
from runner.engine.scheduling import Walk, walk
from runner.engine.withholding import blocking_guards, guards_held
from runner.language.workflow import Workflow
from runner.records.budgets import Limit

_LACKED = (
    "Its input lacks text that a guard further on could have blocked, since such text is not stored while a run waits. "
    "Put the guard before the approval."
)


@dataclass(frozen=True)
class Ending:
    outputs: dict[str, Value]
    """The output nodes that were reached, in the order they are declared."""
    error: RunError | None = None
    waiting: bool = False


def execute(
    run: Run, workflow: Workflow, inputs: dict[str, Value], limits: tuple[Limit, ...], deadline: Deadline
) -> Ending:
    for step in run.services.journal.steps():
        if not step.failed:
            run.add(step)
    deadline = deadline.within(workflow.timeout, "The run")
    limits = (run.cap, *limits) if run.cap else limits
    scope = Scope(run=run, workflow=workflow, inputs=inputs, limits=limits, deadline=deadline)
    scope.reached, scope.quoting = bool(run.outside_inputs), run.outside_inputs
    guards = blocking_guards(run.repo, workflow)
    run.may_block = bool(guards)
    if _has_blocked(run):  # in an earlier process, and a schedule's inputs have been read from its file again
        run.withholder.block(run.withholder.matches(inputs, guards))
        scope.inputs = run.withholder.clean(inputs)
    run.withholder.store(inputs, guards, run.services.journal.save_inputs)
    try:
        outputs = run_scope(scope)
    except Paused:
        if not run.guard_pending:
            run.withholder.release()
        return Ending({}, waiting=True)
    except RunError as error:
        # What never reached its guard stays withheld.
        error.message, error.hint = run.withholder.clean([error.message, error.hint], guards)
        mark_for_redo(run, workflow, error)
        return Ending({}, error)
    run.withholder.release()
    outputs = run.withholder.clean(outputs)
    if outputs:
        store_deferred(run, as_text(next(iter(outputs.values()))))
    if not _has_blocked(run) and (lacking := next((step for step in run.steps.values() if step.lacked), None)):
        run.save(replace(lacking, warnings=[*lacking.warnings, _LACKED]))
    return Ending(outputs)


def _has_blocked(run: Run) -> bool:
    return any((step.kind, step.port) == ("guard", "blocked") for step in run.steps.values())


def run_scope(scope: Scope) -> dict[str, Value]:
    """Raises the failure of a node, once every node that was under way has ended."""
    run = scope.run
    for step in run.scoped.get(scope.key, ()):
        scope.remember(step)
    walked = walk(scope)
    if scope.failure:
        raise scope.failure
    if walked.paused:
        if run.may_block and _may_meet_a_guard(scope, walked):
            run.guard_pending = True
        raise Paused
    if walked.tokens.pending:
        raise RunError("internal", "The graph stopped with a value still on its way.", "Please report this.")
    reached = [name for name, node in scope.workflow.nodes.items() if node.is_output and name in scope.latest]
    if not reached:
        failed = [step for step in list(run.steps.values()) if step.branch_error and step.key.startswith(scope.key)]
        # Its own first: an error inside a mount that went on is not what cost it the answer.
        if first := min(failed, key=lambda step: (step.scope != scope.key, step.started, step.key), default=None):
            assert first.branch_error
            error = RunError(*first.branch_error)
            error.node = first.node
            raise error
    return {name: scope.latest[name].value for name in reached}


def _may_meet_a_guard(scope: Scope, walked: Walk) -> bool:
    """From the approval, or from any branch that paused beside it."""
    pending = walked.tokens.pending
    # A mount that has paused knows best whether its own guards are still to come.
    not_started = pending - walked.paused
    return bool(pending & scope.guards_ahead.keys() or not_started & guards_held(scope.run.repo, scope.workflow).keys())
