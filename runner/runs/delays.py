"""Alerts about a run that has not ended: it holds up a later slot, or has stalled."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from runner.core.times import iso, now
from runner.language.repo import Repo
from runner.ledger import approvals, batches, outbox, runs, schedules
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.outbox.alerts import Address, Kind
from runner.records.batches import WAITS_FOR_BATCH
from runner.records.run import ACTIVE, EVENTS
from runner.runs import health

_BRIEF_OVERLAP = timedelta(minutes=1)
_STALLED_AFTER = timedelta(hours=1)
_REMIND_AFTER = timedelta(hours=6)
_OUTCOMES = {"skip": "was skipped", "queue": "waits its turn", "cancel": "cancelled it, so it delivers nothing"}


def alert_overlap(
    connection: sa.Connection, run: runs.RunRow, slot: datetime, outcome: str, addresses: list[Address]
) -> None:
    """`run` was still active at `slot`. `outcome` is the `overlap` policy that the slot got."""
    doing, advice = progress_of(run)
    title, about = f"{run.schedule} is blocked by a run that {doing}", f"{run.id}/{iso(slot)}"
    if outcome == "cancel":
        title = f"{run.schedule} cancelled a run that had not ended by the next slot"
        advice = f"{_last_error(run)} To let runs end, space the slots out or change `overlap`.".strip()
    elif run.status == "waiting":
        about = run.id
    elif run.trigger == "schedule" and run.attempt == 1 and slot - run.due < _BRIEF_OVERLAP:
        return  # usual for a schedule that fires every few seconds, and this run is about to deliver
    if about == run.id or not _lately_alerted(connection, "blocked", run):
        lines = (f"The run {run.id} {doing}. The slot at {iso(slot)} {_OUTCOMES[outcome]}.", advice)
        health.alert(connection, run, addresses, kind="blocked", about=about, title=title, lines=lines)


def alert_stalled_runs(database: Database, repo: Repo) -> None:
    """Where slots are a day apart, nothing else tells of a run that hangs, finds no worker, or waits to be retried."""
    with database.read() as connection:
        first_in_line = {run.schedule: run for run in reversed(runs.with_status(connection, ACTIVE))}
        stalled = [run for run in first_in_line.values() if run.alert and _has_stalled(connection, repo, run)]
    for found in stalled:
        with logged_write(database) as connection:
            schedules.locked(connection, found.schedule)
            if _has_stalled(connection, repo, run := runs.get(connection, found.id)):  # or another daemon has told
                doing, advice = progress_of(run)
                title = f"{run.schedule} is held up: its run {doing}"
                about, lines = f"{run.id}/{iso(now())}", (f"It was due at {iso(run.due or run.created)}.", advice)
                health.alert(connection, run, kind="stalled", about=about, title=title, lines=lines)


def _has_stalled(connection: sa.Connection, repo: Repo, run: runs.RunRow) -> bool:
    if (
        run.status not in ("queued", "running")
        or run.owner
        or not (run.trigger in EVENTS or (run.due and run.not_before))
    ):
        return False  # it has ended, or a person runs it
    since = now() - _STALLED_AFTER
    if run.status == "running" and run.schedule in repo.schedule_paths:
        since -= timedelta(seconds=repo.schedule(run.schedule).timeout or 0)  # it is expected to work for that long
    if run.deliver_within and run.not_before and run.not_before > since and batches.of_run(connection, run.id):
        return False  # it waits for a batch, or did until lately
    return (
        (run.started or max(run.not_before or run.created, run.created)) < since
        and not approvals.nodes_answered_since(connection, run.id, since)
        and not any(_lately_alerted(connection, kind, run) for kind in ("blocked", "stalled"))
    )


def _lately_alerted(connection: sa.Connection, kind: Kind, run: runs.RunRow) -> bool:
    return bool(outbox.alerts_since(connection, kind, run.schedule, now() - _REMIND_AFTER))


def progress_of(run: runs.RunRow) -> tuple[str, str]:
    """What it is doing, and what to know or do about that."""
    if run.status == "waiting":
        return "is waiting for approval", "Approve, reject or cancel it."
    if run.reason == WAITS_FOR_BATCH:
        return "is waiting for a batch of model calls", f"It makes the rest live at {iso(run.not_before)}."
    if run.attempt > 1:
        upcoming = f"The next attempt is at {iso(run.not_before)}." if run.error and run.not_before else ""
        return "is being retried", f"{_last_error(run)} {upcoming}".strip()
    if run.started:
        return "is still running", f"It started at {iso(run.started)}. A schedule's `timeout` ends a run that hangs."
    return "has not started", "It waits for its `jitter`, or for other runs to leave room."


def _last_error(run: runs.RunRow) -> str:
    return f"Its last attempt failed: {run.error['message']}" if run.error else ""
