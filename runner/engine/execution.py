"""Runs a workflow's graph to its end, from the start or from its last checkpoint."""

import sys
from dataclasses import dataclass
from typing import Any

from runner.base.budgets import Limit
from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.values import Value, as_text
from runner.engine.checkpoints import JournalSaver
from runner.engine.compiler import State, compile_workflow
from runner.engine.remembering import remember_turns
from runner.engine.run import Paused, Run, Scope, Stopped
from runner.engine.screen import blocking_guards
from runner.kinds.nodes.output import Output
from runner.spec.workflow import Workflow

_PARALLEL_NODES = 64


@dataclass(frozen=True)
class Ending:
    outputs: dict[str, Value]
    """The output nodes that were reached, in the order they are declared."""
    error: RunError | None = None
    waiting: bool = False


def execute(
    run: Run, workflow: Workflow, inputs: dict[str, Value], limits: tuple[Limit, ...], deadline: Deadline
) -> Ending:
    run.steps |= {step.key: step for step in run.services.journal.steps() if not step.failed}
    scope = Scope(
        run=run,
        workflow=workflow,
        inputs=inputs,
        limits=limits,
        deadline=deadline.within(workflow.timeout, "The run"),
    )
    guards = blocking_guards(run.repo, workflow)
    run.screen.store(inputs, guards, run.services.journal.save_inputs)
    try:
        outputs = run_scope(scope)
    except Paused as pause:
        if not pause.guarded:
            run.screen.release()
        return Ending({}, waiting=True)
    except RunError as error:
        # What never reached its guard stays withheld.
        error.message, error.hint = run.screen.clean([error.message, error.hint], guards)
        return Ending({}, error)
    run.screen.release()
    outputs = run.screen.clean(outputs)
    if outputs:
        remember_turns(run, as_text(next(iter(outputs.values()))))
    return Ending(outputs)


def run_scope(scope: Scope) -> dict[str, Value]:
    """Raises the failure of a node, once every node that was under way has ended."""
    run = scope.run
    for step in [step for step in run.steps.values() if step.scope == scope.key]:
        scope.remember(step)
    try:
        state = _invoke(scope)
    except (RunError, Stopped):
        if scope.failure:
            raise scope.failure from None
        raise
    if scope.failure:  # an approval in a parallel task came first
        raise scope.failure
    if "__interrupt__" in state:
        raise Paused(guarded=_may_meet_a_guard(scope, state))
    reached = [name for name, node in scope.workflow.nodes.items() if isinstance(node, Output) and name in scope.latest]
    if not reached:
        troubled = [step for step in list(run.steps.values()) if step.trouble and step.key.startswith(scope.key)]
        if first := min(troubled, key=lambda step: (step.started, step.key), default=None):
            assert first.trouble
            error = RunError(*first.trouble)
            error.node = first.node
            raise error
    return {name: scope.latest[name].value for name in reached}


def _invoke(scope: Scope) -> dict[str, Any]:
    run = scope.run
    if id(scope.workflow) not in run.compiled:
        run.compiled[id(scope.workflow)] = compile_workflow(scope.workflow)
    graph = run.compiled[id(scope.workflow)].copy({"checkpointer": JournalSaver(run.services.journal, scope.key)})
    resumed = run.services.journal.checkpoint(scope.key) is not None
    state: dict[str, Any] = graph.invoke(
        None if resumed else State(_tokens={}, _laps={}),
        # No limit on steps is needed: a graph that lints is known to stop.
        {"configurable": {"thread_id": "run"}, "recursion_limit": sys.maxsize, "max_concurrency": _PARALLEL_NODES},
        context=scope,
        durability="sync",
    )
    return state


def _may_meet_a_guard(scope: Scope, state: dict[str, Any]) -> bool:
    """From the approval, or from any branch that paused beside it."""
    pending = {scope.workflow.edges[int(place)].target for place in state.get("_tokens", ())}
    return any(pause.value["guarded"] for pause in state["__interrupt__"]) or bool(pending & scope.guards_ahead.keys())
