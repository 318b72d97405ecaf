"""Mends the checkouts that a starting daemon needs. A power cut or a stray `rm` can leave one that only looks whole."""

import contextlib

from runner.core import events
from runner.core.errors import CronographError
from runner.git.upstream import Upstream
from runner.ledger import deployment, runs
from runner.ledger.state import State
from runner.records.run import ACTIVE
from runner.runs.pin import Pin


def repair_checkouts(state: State, upstream: Upstream, fetch_seconds: float) -> None:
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
