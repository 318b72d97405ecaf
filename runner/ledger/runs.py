"""A run's row, from admission to its end."""

import functools
import secrets
from collections.abc import Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.errors import CronographError, Refused
from runner.core.processes import this_process
from runner.core.times import now
from runner.ledger import search_index
from runner.ledger.database import driver_of
from runner.ledger.tables import calls, checkpoints, outbox, runs
from runner.records.run import GOOD, TRIALS, Status

RunRow = sa.Row[Any]


class Fenced(CronographError):
    """The run was cancelled, or another worker has taken it over. This one must write nothing more."""


def add(connection: sa.Connection, **columns: Any) -> str:
    run_id = secrets.token_hex(6)
    connection.execute(runs.insert(), {"id": run_id, "created": now(), **columns})
    return run_id


def queued_here() -> dict[str, Any]:
    """The columns of a run that this process is about to carry, and no daemon."""
    return {"status": "queued", "owner": this_process(), "heartbeat": now()}


def get(connection: sa.Connection, run_id: str) -> RunRow:
    """By its id, or by a start of it that only one run has."""
    if row := connection.execute(runs.select().where(runs.c.id == run_id)).first():
        return row
    starts_so = runs.c.id.between(run_id, f"{run_id}g") if len(run_id) >= 4 else sa.false()
    rows = connection.execute(runs.select().where(starts_so).limit(2)).all()
    if len(rows) != 1:
        raise Refused(f"There is no run {run_id!r}.", "`cronograph runs list` shows the ids.")
    return rows[0]


def update(connection: sa.Connection, run_id: str, **columns: Any) -> None:
    connection.execute(runs.update().where(runs.c.id == run_id).values(**columns))


def end(connection: sa.Connection, run: RunRow, **columns: Any) -> None:
    """A schedule's run is marked for the schedules that start after it."""
    update(connection, run.id, finished=now(), unannounced=True if run.schedule else None, **columns)
    search_index.add(connection, run.id)


def remove_skipped(connection: sa.Connection, run_id: str) -> None:
    connection.execute(runs.delete().where(runs.c.id == run_id, runs.c.status == "skipped"))


def locked(connection: sa.Connection, run_id: str) -> RunRow:
    """As it stands, and as it will until this transaction ends."""
    return connection.execute(
        runs.select().where(runs.c.id == get(connection, run_id).id).with_for_update(key_share=True)
    ).one()


def of_slot(connection: sa.Connection, schedule: str, due: datetime) -> RunRow | None:
    return connection.execute(runs.select().where(runs.c.schedule == schedule, runs.c.due == due)).first()


def with_status(
    connection: sa.Connection, statuses: Collection[Status], schedule: str | None = None, *, owned: bool = False
) -> list[RunRow]:
    """Oldest first. `owned` leaves out those in the daemons' queue."""
    query = _in_status(tuple(statuses))
    query = query.where(runs.c.owner.is_not(None)) if owned else query
    query = query.where(runs.c.schedule == schedule) if schedule else query
    # Sorted here, or the database may walk all of a schedule's runs in order to find the few that are active.
    return sorted(connection.execute(query), key=lambda run: run.created)


def with_open_deadline(connection: sa.Connection) -> list[RunRow]:
    return list(connection.execute(runs.select().where(runs.c.deadline_open == sa.true())))


def failed_since(connection: sa.Connection, since: datetime) -> list[RunRow]:
    return list(connection.execute(runs.select().where(runs.c.status == "failed", runs.c.finished >= since)))


@functools.cache  # a daemon asks every second
def _in_status(statuses: tuple[Status, ...]) -> sa.Select[Any]:
    return runs.select().where(runs.c.status.in_([sa.literal(status) for status in statuses]))


def claim(connection: sa.Connection, run_id: str, worker: str | None = None, job: str | None = None) -> RunRow | None:
    """Take a run that is queued, or was left running, and fence out whoever had it."""
    moment = now()
    return connection.execute(
        runs.update()
        .where(runs.c.id == run_id, runs.c.status.in_(("queued", "running")), runs.c.job.is_not_distinct_from(job))
        .values(
            status="running",
            epoch=runs.c.epoch + 1,
            started=sa.func.coalesce(runs.c.started, sa.literal(moment, runs.c.started.type)),
            heartbeat=moment,
            worker=worker,
            error=None,
            reason=None,
        )
        .returning(runs)
    ).first()


_STILL_OURS = "SELECT 1 FROM runs WHERE id = :id AND epoch = :epoch AND status = 'running'"


def fence(connection: sa.Connection, run: RunRow) -> None:
    """Raises unless the claim that gave this row is still the latest, and keeps it so until the transaction ends."""
    claimed = {"id": run.id, "epoch": run.epoch}
    if connection.dialect.name == "sqlite":  # past SQLAlchemy, which takes ten times as long, before every write
        ours = driver_of(connection).execute(_STILL_OURS, claimed).fetchall()
    else:
        ours = connection.scalar(sa.text(f"{_STILL_OURS} FOR NO KEY UPDATE"), claimed)
    if not ours:
        raise Fenced(f"The run {run.id} was cancelled or taken over by another worker.")


def forget_progress(connection: sa.Connection, run_id: str) -> None:
    """Drop what only a resume needs."""
    connection.execute(checkpoints.delete().where(checkpoints.c.run_id == run_id))
    connection.execute(calls.update().where(calls.c.run_id == run_id).values(reply=None))


def series_of(run: RunRow) -> str:
    return f"schedule:{run.schedule}" if run.schedule else f"workflow:{run.workflow}"


def same_series(run: RunRow) -> sa.ColumnElement[bool]:
    """A schedule's runs are one series, and so are a workflow's manual runs."""
    if run.schedule:
        return runs.c.schedule == str(run.schedule)
    return sa.and_(runs.c.workflow == run.workflow, runs.c.schedule.is_(None), runs.c.trigger.not_in(TRIALS))


def last_good_slot(connection: sa.Connection, run: RunRow) -> datetime | None:
    """Of the series' earlier runs that ended well and lost no delivery."""
    slot = sa.func.coalesce(runs.c.due, runs.c.started)
    undelivered = sa.exists().where(outbox.c.run_id == runs.c.id, outbox.c.status == "failed")
    earlier = slot <= sa.literal(run.due or run.started, runs.c.due.type)
    query = sa.select(slot).where(same_series(run), runs.c.id != run.id, runs.c.status.in_(GOOD), ~undelivered, earlier)
    return max(connection.scalars(query.order_by(runs.c.created.desc()).limit(100)), default=None)
