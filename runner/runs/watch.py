"""Keeps a run's claim alive, notices when it is lost, and settles runs whose process died."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta

import sqlalchemy as sa

from runner.base.processes import has_ended
from runner.base.records import Failure
from runner.base.times import now
from runner.ledger import meter, runs, seen
from runner.ledger.database import Database, LedgerError

_LOOK_SECONDS = 0.5
_BEAT = timedelta(seconds=20)
_SILENT_FOR_GOOD = timedelta(minutes=10)


@contextlib.contextmanager
def watching(database: Database, run: runs.RunRow, lost: threading.Event) -> Iterator[None]:
    """Sets `lost` once the run is cancelled or taken over."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_LOOK_SECONDS):
            with contextlib.suppress(LedgerError):  # the run's own next write reports it
                with database.read() as connection:
                    current = runs.get(connection, run.id)
                if (current.epoch, current.status) != (run.epoch, "running"):
                    lost.set()
                    return
                if now() - current.heartbeat > _BEAT:
                    with database.write(sync=False) as connection:
                        runs.update(connection, run.id, heartbeat=now())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def fail_abandoned(connection: sa.Connection) -> None:
    """A run by hand has no queue to recover it. Left as running, it would hold its items and block its schedule."""
    for run in runs.with_status(connection, ("queued", "running"), by_hand=True):
        if has_ended(run.owner) or now() - run.heartbeat > _SILENT_FOR_GOOD:
            failure = Failure(None, "internal", "The process that ran it ended before the run did.")
            runs.update(connection, run.id, status="failed", error=asdict(failure), finished=now())
            meter.abandon_calls(connection, run.id)
            seen.give_back(connection, run.id)
