"""Keeps a run's claim alive, and notices when it is lost."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import timedelta

from runner.core.times import now
from runner.ledger import runs
from runner.ledger.database import Database, LedgerError
from runner.records.run import GOOD

_LOOK_SECONDS = 0.5
_BEAT = timedelta(seconds=20)


@contextlib.contextmanager
def watching(database: Database, run: runs.RunRow, lost: threading.Event) -> Iterator[None]:
    """Sets `lost` once the run is cancelled or taken over."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_LOOK_SECONDS):
            with contextlib.suppress(LedgerError):  # the run's own next write reports it
                with database.read() as connection:
                    current = runs.get(connection, run.id)
                if current.epoch == run.epoch and current.status in GOOD:
                    return  # it has just ended, and a backfill's next run shares `lost`
                if (current.epoch, current.status) != (run.epoch, "running"):
                    lost.set()
                    return
                if run.owner and now() - current.heartbeat > _BEAT:
                    with database.write(sync=False) as connection:
                        runs.update(connection, run.id, heartbeat=now())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
