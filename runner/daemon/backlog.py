"""What `daemon --once` has yet to finish, and what has failed since it began."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from runner.core.times import iso, now
from runner.ledger import outbox, runs
from runner.records.batches import WAITS_FOR_BATCH
from runner.records.run import ACTIVE


@dataclass(frozen=True)
class Backlog:
    active: list[runs.RunRow]
    failed: list[runs.RunRow]
    unsent: list[outbox.Entry]

    @property
    def under_way(self) -> bool:
        return self.is_busy_by(now())

    def is_busy_by(self, moment: datetime) -> bool:
        """Whether anything is being done, or will be tried by then."""
        pending = (entry for entry in self.unsent if entry.status == "pending")
        return bool(self.schedules_busy_by(moment)) or any(entry.next_attempt <= moment for entry in pending)

    def schedules_busy_by(self, moment: datetime) -> set[str | None]:
        """A queued run with no job stands behind another, which may wait for approval for days."""
        return {
            run.schedule
            for run in self.active
            if run.status == "running"
            or (run.status == "queued" and (run.job or run.started) and (run.not_before or moment) <= moment)
        }

    def waiting(self) -> list[str]:
        return [run.id for run in self.active if _waits(run)]

    def in_batches(self) -> list[runs.RunRow]:
        return [run for run in self.active if run.reason == WAITS_FOR_BATCH]

    def failures(self) -> list[str]:
        found = [f"{_name(run)} failed: {run.error['message']}" for run in self.failed]
        held = {run.schedule for run in self.active if _waits(run)}
        for run in self.active:
            if run.status == "queued" and run.error and run.not_before:
                found.append(f"{_name(run)} is to be tried again from {iso(run.not_before)}: {run.error['message']}")
            elif run.status == "running" or (run.status == "queued" and run.schedule not in held):
                found.append(f"{_name(run)} has not ended. The next start carries it on.")
        for entry in self.unsent:
            what = "An alert" if entry.alert else f"The answer of the run {entry.run_id}"
            outlook = "was given up" if entry.status == "failed" else "is left for the next start"
            found.append(f"{what} has not reached {entry.target}, and {outlook}. {entry.detail}".strip())
        return found


def read_backlog(connection: sa.Connection, began: datetime, given_up: set[int], until: datetime | None) -> Backlog:
    """Leaves out a person's own runs, the messages `given_up` before it began, and what was made after `until`."""
    active, failed = runs.with_status(connection, ACTIVE), runs.failed_since(connection, began)
    active, failed = (
        [run for run in found if not run.owner and (not until or run.created <= until)] for found in (active, failed)
    )
    unsent = [
        entry
        for entry in outbox.unsent(connection, began)
        if entry.id not in given_up
        and (not until or (runs.get(connection, entry.run_id) if entry.run_id else entry).created <= until)
    ]
    return Backlog(active, failed, unsent)


def _waits(run: runs.RunRow) -> bool:
    return bool(run.status == "waiting" or run.reason == WAITS_FOR_BATCH)


def _name(run: runs.RunRow) -> str:
    return f"The run {run.id} of {run.schedule or run.workflow}"
