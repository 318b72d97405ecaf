"""Prunes old runs, removes and repairs checkouts, and sends the heartbeat."""

import contextlib
import time
from datetime import timedelta

from runner.core import events
from runner.core.deadline import Deadline
from runner.core.errors import CronographError, RunError
from runner.core.times import now
from runner.git.checkout import discard
from runner.git.upstream import Upstream
from runner.ledger import deployment, pruning, runs
from runner.ledger.state import State
from runner.net import http
from runner.records.run import ACTIVE
from runner.runs.admission import Live
from runner.runs.pin import Pin
from runner.security import secrets

_BATCH = 200
# A checkout this young may be one that is being checked, or that a command has only just made.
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


def repair_checkouts(state: State, upstream: Upstream, fetch_seconds: float) -> None:
    """For a daemon that starts. A power cut or a stray `rm` can leave a checkout that only looks whole."""
    with state.database.read() as connection:
        applied = deployment.get(connection)
        pins = {Pin.of_run(run) for run in runs.with_status(connection, ACTIVE) if not run.owner}
    if applied and applied.commit:
        pins.add(Pin.of_deployment(applied))
    if (failed := _rebuild(state, pins)) and upstream.url:  # the mirror may be gone or damaged too
        upstream.discard_damaged_mirror()
        with contextlib.suppress(CronographError):  # the first poll reports it
            upstream.head(fetch_seconds)
        failed = _rebuild(state, set(failed))
    for pin, reason in failed.items():
        events.warning("checkout.unchecked", commit=pin.commit, error=reason)


def _rebuild(state: State, pins: set[Pin]) -> dict[Pin, str]:
    """Gives those whose source could not be read, with the reason."""
    failed = {}
    for pin in pins:
        try:
            if pin.rebuild(state):
                events.warning("checkout.rebuilt", commit=pin.commit)
        except CronographError as error:
            failed[pin] = str(error)
    return failed


def send_heartbeat(live: Live) -> None:
    if url := live.repo.settings.heartbeat:
        try:
            http.request("GET", secrets.expand(url), deadline=Deadline(), allowed_hosts=None, timeout=10)
        except RunError as error:
            events.warning("heartbeat.failed", error=str(error))
