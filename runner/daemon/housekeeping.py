"""Housekeeping: old runs' bulk, checkouts that no run needs, and the heartbeat."""

import time
from datetime import timedelta

from runner.core import events
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.core.times import now
from runner.git.checkout import discard
from runner.ledger import deployment, pruning, runs
from runner.ledger.state import State
from runner.net import http
from runner.records.run import ACTIVE
from runner.runs.admission import Live
from runner.runs.pin import Pin
from runner.security import secrets

_BATCH = 200
# A checkout this young may be one that is being gated, or that a command has only just made.
_YOUNG_SECONDS = 900


def note_alive(state: State) -> None:
    """Being a write, it also finds a full disk or a locked ledger before the next slot does."""
    with state.database.write(sync=False) as connection:
        deployment.put(connection, alive=now())


def prune(state: State, live: Live) -> None:
    before, total = now() - timedelta(seconds=live.repo.settings.retention), 0
    while True:
        with state.database.write(sync=False) as connection:
            total += (count := pruning.prune(connection, before, _BATCH))
            if count < _BATCH:
                pruning.drop_unused_snapshots(connection)
                break
        time.sleep(0.05)  # lets other processes have the ledger
    if total:
        events.info("ledger.pruned", runs=total)


def remove_checkouts(state: State, live: Live) -> None:
    with state.database.read() as connection:
        pins = [live.pin, *map(Pin.of_run, runs.with_status(connection, ACTIVE))]
    needed = {name for pin in pins for name in (pin.checkout_name, pin.snapshot)}
    for folder in sorted(state.checkouts.iterdir()) if state.checkouts.is_dir() else ():
        if folder.name not in needed and time.time() - folder.lstat().st_mtime > _YOUNG_SECONDS:
            discard(folder)


def send_heartbeat(live: Live) -> None:
    if url := live.repo.settings.heartbeat:
        try:
            http.request("GET", secrets.expand(url), deadline=Deadline(), allowed_hosts=None, timeout=10)
        except RunError as error:
            events.warning("heartbeat.failed", error=str(error))
