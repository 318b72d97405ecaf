"""The ways that a run ends with no answer."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.core import events
from runner.core.errors import Refused, RunError
from runner.core.processes import has_ended
from runner.core.times import iso, now
from runner.ledger import approvals, meter, records, runs, seen
from runner.ledger.codec import FAILURE
from runner.ledger.database import Database
from runner.ledger.logged import logged_write, once_stored
from runner.records.run import ACTIVE, Failure
from runner.runs import health
from runner.tracing.run_trace import RunTrace

_SILENT_FOR_GOOD = timedelta(minutes=10)


def failure_of(error: RunError) -> dict[str, str | None]:
    return FAILURE.encode(Failure(error.node, error.kind, str(error)))


def fail(connection: sa.Connection, run: runs.RunRow, error: RunError) -> None:
    runs.end(connection, run, status="failed", error=failure_of(error))
    seen.give_back(connection, run.id)
    if run.schedule:
        health.failed(connection, run, error)
        if error.kind != "budget":  # which has its own alert
            health.check_spend(connection, run.id)
    log_finished(connection, run.id)
    trace_attempt(connection, run.id)


def fail_unstarted(connection: sa.Connection, why: Refused, **columns: Any) -> None:
    """A run whose inputs cannot be made, with nobody there to tell. It goes on the record, and alerts."""
    run = runs.get(connection, runs.add(connection, status="queued", **columns))
    fail(connection, run, RunError("input", why.message, why.hint))


def cancel(connection: sa.Connection, run_id: str, reason: str | None = None) -> None:
    """Whoever runs it is fenced out by the new status, and stops within a moment."""
    run = runs.locked(connection, run_id)
    if run.status not in ACTIVE:
        raise Refused(f"The run {run.id} has already ended. Its status is {run.status}.")
    runs.end(connection, run, status="cancelled", reason=reason, error=None)
    seen.give_back(connection, run.id)
    log_finished(connection, run.id)
    trace_attempt(connection, run.id)


def trace_attempt(connection: sa.Connection, run_id: str) -> None:
    run = runs.get(connection, run_id)
    once_stored(lambda: RunTrace(run).end_attempt())


def log_finished(connection: sa.Connection, run_id: str) -> None:
    record = vars(records.summary(runs.get(connection, run_id)))
    scalars = {key: value for key, value in record.items() if not isinstance(value, list | dict) and key != "answer"}
    if error := scalars["error"]:
        events.error("run.finished", **scalars | {"error": asdict(error)})
    else:
        events.info("run.finished", **scalars)


def overdue(connection: sa.Connection) -> list[tuple[runs.RunRow, RunError]]:
    """Approvals that have expired, and manual runs whose process died, which no queue will recover."""
    found = []
    for approval in {approval.run_id: approval for approval in approvals.expired(connection)}.values():
        error = RunError("expired", f"The approval expired at {iso(approval.expires)} with no answer.")
        error.node = approval.node
        found.append((runs.get(connection, approval.run_id), error))
    for run in runs.with_status(connection, ("queued", "running"), owned=True):
        if has_ended(run.owner) or now() - run.heartbeat > _SILENT_FOR_GOOD:
            found.append((run, RunError("internal", "The process that ran it ended before the run did.")))
    return found


def fail_overdue(database: Database) -> None:
    """Left active, they would hold their items and block their schedules."""
    with database.read() as connection:
        found = overdue(connection)
    for run, error in found:
        with logged_write(database) as connection:
            current = runs.locked(connection, run.id)
            if (current.status, current.epoch) == (run.status, run.epoch):
                meter.abandon_calls(connection, run.id)
                fail(connection, current, error)
