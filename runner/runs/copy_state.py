"""Moves a state from SQLite to PostgreSQL. The SQLite file is only read."""

import functools

import sqlalchemy as sa

from runner.core.errors import Refused
from runner.ledger import deployment, runs, snapshots
from runner.ledger.copying import copy_tables
from runner.ledger.postgres import VARIABLE
from runner.ledger.state import State
from runner.records.run import ACTIVE
from runner.runs.pin import Pin
from runner.runs.snapshot import pack_commit
from runner.runs.stopping import overdue


def copy_state(state: State) -> dict[str, int]:
    """One transaction: it all arrives, or none of it does."""
    if not state.shared:
        raise Refused(f"{VARIABLE} is not set.", "Set it to the PostgreSQL database to copy into.")
    if not state.ledger_file.exists():
        raise Refused(f"There is no ledger at {state.ledger_file}.", "Set CRONOGRAPH_HOME to the state folder.")
    # Holding SQLite's write lock keeps any command from changing what is being copied.
    with state.sole_daemon(), state.open_file().write() as source, state.database.write() as target:
        dead = {run.id for run, _ in overdue(source)}
        if busy := [run for run in runs.with_status(source, ("queued", "running"), owned=True) if run.id not in dead]:
            raise Refused(f"The run {busy[0].id} is under way in another process.", "Wait for it, or cancel it.")
        counts = copy_tables(source, target)
        _make_portable(state, target)
    return counts


def _make_portable(state: State, target: sa.Connection) -> None:
    """What this machine's disk and queue held: the files of commits that are still needed, and the jobs."""

    @functools.cache
    def snapshot_of(pin: Pin) -> str | None:
        return snapshots.add(target, pack_commit(pin.files(state))) if pin.committed else pin.snapshot

    for run in runs.with_status(target, ACTIVE):
        status = "queued" if run.status == "running" and not run.owner else run.status
        runs.update(target, run.id, snapshot=snapshot_of(Pin.of_run(run)), job=None, status=status)
    if (applied := deployment.get(target)) and applied.commit:
        deployment.put(target, snapshot=snapshot_of(Pin(applied.commit, **applied.pin)))
