"""Runs a workflow's graph to its end, from the start or from its last checkpoint."""

import sys
from dataclasses import dataclass

from runner.base.budgets import Limit
from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.values import Value
from runner.engine.checkpoints import JournalSaver
from runner.engine.compiler import State, compile_workflow
from runner.engine.run import Run, Scope, Stopped
from runner.kinds.nodes.output import Output
from runner.spec.workflow import Workflow

_PARALLEL_NODES = 64


@dataclass(frozen=True)
class Ending:
    outputs: dict[str, Value]
    """The output nodes that were reached, in the order they are declared."""
    error: RunError | None = None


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
    try:
        return Ending(run_scope(scope))
    except (RunError, Stopped):
        assert run.failure
        return Ending({}, run.failure)


def run_scope(scope: Scope) -> dict[str, Value]:
    """Raises the failure of a node, once every node that was under way has ended."""
    run = scope.run
    for step in [step for step in run.steps.values() if step.scope == scope.key]:
        scope.remember(step)
    graph = compile_workflow(scope.workflow)
    graph.checkpointer = JournalSaver(run.services.journal, scope.key)
    resumed = run.services.journal.checkpoint(scope.key) is not None
    graph.invoke(
        None if resumed else State(_tokens={}, _laps={}),
        # No limit on steps is needed: a graph that lints is known to stop.
        {"configurable": {"thread_id": "run"}, "recursion_limit": sys.maxsize, "max_concurrency": _PARALLEL_NODES},
        context=scope,
        durability="sync",
    )
    reached = [name for name, node in scope.workflow.nodes.items() if isinstance(node, Output) and name in scope.latest]
    if not reached:
        troubled = [step for step in list(run.steps.values()) if step.trouble and step.key.startswith(scope.key)]
        if first := min(troubled, key=lambda step: (step.started, step.key), default=None):
            assert first.trouble
            error = RunError(*first.trouble)
            error.node = first.node
            run.fail(error)
            raise error
    return {name: scope.latest[name].value for name in reached}
