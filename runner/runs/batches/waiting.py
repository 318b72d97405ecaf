"""A run that waits for a batch is queued, for the time at which it must go live. The batch's end brings that forward.

So the deadline depends on the queue alone, and not on a provider that may not be answering.
"""

import sqlalchemy as sa

from runner.core import events
from runner.core.times import iso, now
from runner.ledger import batches, runs
from runner.ledger.codec import NOTICE
from runner.records.batches import WAITS_FOR_BATCH
from runner.records.run import Notice


def park(connection: sa.Connection, run: runs.RunRow) -> None:
    """Needs the run's fence. If no batch is left to wait for, it goes on at once."""
    until = min((batch.live_at for batch in batches.awaited(connection, run)), default=None)
    waiting = {"not_before": until or now(), "reason": WAITS_FOR_BATCH if until else None}
    runs.update(connection, run.id, status="queued", job=None, **waiting)
    if until:
        events.info("run.awaits_batch", id=run.id, schedule=run.schedule, until=iso(until))


def still_waits(connection: sa.Connection, run: runs.RunRow) -> bool:
    """For a run that has just been claimed. After a crash it is parked again; past its time it stops waiting."""
    for batch in batches.of_run(connection, run.id):
        if batch.status == "preparing":
            end_unsent(connection, batch, "preparing", call_keys=[])
    awaited = batches.awaited(connection, run)
    if awaited and not run.owner and all(now() < batch.live_at for batch in awaited):
        park(connection, run)
        return True
    for batch in awaited:
        batches.move(connection, batch.id, batch.status, abandoned=True, next_look=now())
        events.warning("batch.abandoned", batch=batch.id, run=run.id, schedule=run.schedule)
    return False


def end(connection: sa.Connection, batch: batches.BatchRow, was: str, unbilled: list[int], **columns: object) -> bool:
    """False if its status is no longer `was`."""
    run = runs.locked(connection, batch.run_id)
    if not batches.move(connection, batch.id, was, status="ended", **columns):
        return False
    batches.release(connection, batch, unbilled)
    if (run.status, run.reason) == ("queued", WAITS_FOR_BATCH) and not batches.awaited(connection, run):
        runs.update(connection, run.id, not_before=now(), job=None, reason=None)
    return True


def end_unsent(connection: sa.Connection, batch: batches.BatchRow, was: str, why: str = "", **columns: object) -> None:
    runs.locked(connection, batch.run_id)
    tickets = [call.id for call in batches.unanswered(connection, batch)]
    if end(connection, batch, was, tickets, **columns) and why:
        note(connection, batch, f"{batch.model} did not take the batch, so its calls are live. {why}")
        events.warning("batch.refused", batch=batch.id, run=batch.run_id, model=batch.model, error=why)


def note(connection: sa.Connection, batch: batches.BatchRow, message: str) -> None:
    """On the record, although the answer is no worse for it and the run is not `degraded`."""
    known, notice = runs.locked(connection, batch.run_id).warnings, NOTICE.encode(Notice(None, message))
    if notice not in known:
        runs.update(connection, batch.run_id, warnings=[*known, notice])
