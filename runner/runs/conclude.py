"""Ends a run. Its result, its letters and its seen items are one transaction, so a crash keeps all or none."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from runner.base.records import ANSWERED, Failure, Status
from runner.base.times import now
from runner.base.values import as_text
from runner.ledger import journal, records, runs, seen
from runner.runs.letters import post_answer
from runner.runs.state import State
from runner.spec.repo import Repo

if TYPE_CHECKING:
    from runner.engine.execution import Ending


def conclude(state: State, repo: Repo, run: runs.RunRow, ending: "Ending", facts: dict[str, str]) -> None:
    with state.database.write() as connection:
        runs.fence(connection, run)
        if ending.waiting:
            runs.update(connection, run.id, status="waiting", owner=None)
        elif error := ending.error:
            status: Status = "cancelled" if error.kind == "cancelled" else "failed"
            failure = asdict(Failure(error.node, error.kind, str(error))) if status == "failed" else None
            runs.update(connection, run.id, status=status, error=failure, finished=now())
            seen.give_back(connection, run.id)
        else:
            _finish(connection, state, repo, run, ending, facts)


def _finish(
    connection: sa.Connection, state: State, repo: Repo, run: runs.RunRow, ending: "Ending", facts: dict[str, str]
) -> None:
    steps = journal.read_steps(connection, run.id)
    result: dict[str, Any] = {"status": "empty"}
    if ending.outputs:
        output, value = next(iter(ending.outputs.items()))
        status = "degraded" if records.warnings_of(steps) else "succeeded"
        result = {"status": status, "output": output, "answer": as_text(value)}
    runs.update(connection, run.id, finished=now(), **result)
    runs.forget_progress(connection, run.id)
    schedule = repo.schedule(run.schedule) if run.schedule else None
    delivered = True
    if schedule and schedule.deliver:
        delivered = post_answer(connection, state, repo, records.get(connection, run.id), facts)
    if delivered and result["status"] in ANSWERED:
        seen.give_back(connection, run.id, {handle for step in steps for handle in step.dropped})
    else:
        seen.give_back(connection, run.id)
