"""Finds the facts of a run's turns once the run has ended, so that its answer is stored and on its way first."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from runner.core import events
from runner.core.deadline import Deadline
from runner.core.errors import CronographError
from runner.language.mounts import mounted
from runner.ledger import runs, search_index
from runner.ledger.database import Database, LedgerError
from runner.ledger.journal import Claimed, StepJournal
from runner.ledger.memory import LEARNING_SECONDS, MemoryStore
from runner.ledger.meter import CallMeter
from runner.records.budgets import Limit
from runner.records.steps import Step
from runner.security.secrets import redact_error

if TYPE_CHECKING:
    from runner.engine.context import Run, Scope


class _Ended(Claimed):
    """Not fenced, since nobody can take over a run that has answered."""

    def hold(self, connection: sa.Connection) -> None:
        runs.locked(connection, self.run.id)


class _Meter(_Ended, CallMeter):
    pass


class _Journal(_Ended, StepJournal):
    pass


def learn_facts(
    database: Database, row: runs.RunRow, run: "Run", limits: tuple[Limit, ...], answered: Callable[[], None]
) -> None:
    """`answered` is called first, if there is anything to do. A crash leaves the turn for a later run to read."""
    stored = [step for step in run.steps.values() if step.memory and step.memory["status"] == "stored"]
    steps = [step for step in stored if step.remember and step.remember.get("facts")]
    if not steps or not isinstance(run.services.memory, MemoryStore):
        return
    answered()
    try:
        services = replace(run.services, meter=_Meter(database, row), journal=_Journal(database, row))
        for step in sorted(steps, key=lambda step: (step.node, step.position)):
            _learn(replace(run, services=services, batching=None), row.workflow, step, limits)
        with database.write(sync=False) as connection:
            runs.forget_progress(connection, row.id)
            warned = any(step.warnings or step.fallbacks for step in steps)
            if warned and runs.locked(connection, row.id).status == "succeeded":
                runs.update(connection, row.id, status="degraded")
                search_index.add(connection, row.id)  # which filters by status
    except LedgerError as error:
        events.warning("facts.failed", id=row.id, reason=str(error))


def _learn(run: "Run", workflow: str, step: Step, limits: tuple[Limit, ...]) -> None:
    from runner.nodes.memory.learning import learn

    assert step.remember
    assert step.memory
    reader = run.services.memory.reader({**step.remember, "scope": step.memory["scope"]}, step.key)
    assert reader
    try:
        learn(_scope_of(run, workflow, step, limits), step, reader)
    except Exception as error:  # noqa: BLE001 - nothing here may cost the run its answer
        reason = str(error) if isinstance(error, CronographError) else f"{type(error).__name__}: {error}"
        step.warnings.append(f"The facts of this turn were not stored. {redact_error(reason)}")
    run.save(step)


def _scope_of(run: "Run", name: str, step: Step, limits: tuple[Limit, ...]) -> "Scope":
    """With the budget of each mount above the step, and a time limit of its own."""
    from runner.engine.context import Scope

    deadline = Deadline().within(LEARNING_SECONDS, "Finding facts")
    scope = Scope(run=run, workflow=run.repo.workflow(name), inputs={}, limits=limits, deadline=deadline)
    for node, visit in zip(step.node.split("/")[:-1], step.scope.split("/")[:-1], strict=True):
        outer, key = scope.workflow, f"{scope.key}{visit}/"
        scope = replace(scope, key=key, path=f"{scope.path}{node}/")
        if outer.nodes[node].is_mount:
            child = mounted(run.repo, outer, node)
            own = child.budget.limits("workflow", child.name, run.repo.settings.zone, key)
            scope = replace(scope, workflow=child, limits=scope.limits + own, above=(*scope.above, outer.name))
        else:
            scope = replace(scope, workflow=outer.bodies[node])
    return scope
