"""A schedule's `deliver_by`, and the `late` alert."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from runner.core import events
from runner.core.times import iso, now
from runner.ledger import outbox, runs
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.records.run import ACTIVE, EVENTS, GOOD
from runner.runs import delays, health


def has_deadline(run: runs.RunRow) -> bool:
    """A run that a person started or retried has none."""
    return bool(run.deliver_within and (run.trigger in EVENTS or (run.trigger == "schedule" and run.not_before)))


def deadline_of(run: runs.RunRow) -> datetime:
    start: datetime = run.due or run.created
    return start + timedelta(seconds=run.deliver_within)


def alert_late_runs(database: Database) -> bool:
    """Each run is judged once: when it is known to be late, or has nothing left to do. Gives whether any was late."""
    with database.read() as connection:
        decided = [run.id for run in runs.with_open_deadline(connection) if _verdict(connection, run) is not None]
    any_late = False
    for run_id in decided:
        with logged_write(database) as connection:
            run = runs.locked(connection, run_id)
            if not run.deadline_open or (why := _verdict(connection, run)) is None:  # another daemon was first
                continue
            runs.update(connection, run.id, deadline_open=None)
            if why:
                any_late, deadline = True, deadline_of(run)
                title = f"{run.schedule} {'is' if now() > deadline else 'will be'} late"
                lines = (f"It was to be delivered by {iso(deadline)}.", why)
                events.warning("run.late", id=run.id, schedule=run.schedule, deliver_by=iso(deadline))
                health.alert(connection, run, kind="late", about=run.id, title=title, lines=lines)
    return any_late


def _verdict(connection: sa.Connection, run: runs.RunRow) -> str | None:
    """Why it is late, "" if it is not, and None if that is still open."""
    if not has_deadline(run) or run.status == "cancelled":
        return ""
    deadline = deadline_of(run)
    if run.status in ACTIVE:
        doing, advice = delays.progress_of(run)
        return f"The run {doing}. {advice}" if max(now(), run.not_before or deadline) > deadline else None
    if run.finished > deadline:
        return f"The run {'ended' if run.status in GOOD else 'failed'} at {iso(run.finished)}."
    entries = outbox.of_run(connection, run.id)
    for entry in entries:
        if entry.status == "pending" and max(now(), entry.next_attempt) > deadline:
            return f"The run has ended, but its answer has not reached {entry.target}. {entry.detail}".strip()
        if entry.status == "sent" and entry.next_attempt > deadline:
            return f"The run ended in time, but its answer reached {entry.target} at {iso(entry.next_attempt)}."
    return None if any(entry.status == "pending" for entry in entries) else ""
