"""A schedule beyond its file: how far its slots are accounted for, and whether it is paused."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import actions
from runner.ledger.database import lock
from runner.ledger.tables import schedules


def _lock(connection: sa.Connection, name: str) -> None:
    lock(connection, f"schedule:{name}")


def locked(connection: sa.Connection, name: str) -> sa.Row[Any]:
    """Its row, made if need be. No other transaction admits or changes the schedule until this one ends."""
    _lock(connection, name)
    query = schedules.select().where(schedules.c.name == name)
    if (row := connection.execute(query).first()) is None:
        connection.execute(schedules.insert(), {"name": name})
        row = connection.execute(query).one()
    return row


def every(connection: sa.Connection) -> dict[str, sa.Row[Any]]:
    return {row.name: row for row in connection.execute(schedules.select())}


def put(connection: sa.Connection, name: str, **columns: Any) -> None:
    """Needs `locked` first."""
    connection.execute(schedules.update().where(schedules.c.name == name), columns)


def retime(connection: sa.Connection, timings: Mapping[str, str], moment: datetime) -> None:
    """A new or retimed schedule counts from now. One that is not among these stops, and keeps its history."""
    known = {name: row.timing for name, row in every(connection).items()}
    changed = sorted(name for name in known.keys() | timings.keys() if known.get(name) != timings.get(name))
    for name in changed:
        _lock(connection, name)
    stored = set(connection.scalars(sa.select(schedules.c.name)))  # a row may have been made before its lock was taken
    if new := [{"name": name, "timing": timings.get(name)} for name in changed if name not in stored]:
        connection.execute(schedules.insert().values(cursor=moment), new)
    if old := [{"which": name, "timing": timings.get(name)} for name in changed if name in stored]:
        connection.execute(
            schedules.update().where(schedules.c.name == sa.bindparam("which")).values(cursor=moment), old
        )


def set_paused(connection: sa.Connection, name: str, *, paused: bool, by: str) -> None:
    """Slots that pass meanwhile leave no record, and are not caught up."""
    if locked(connection, name).paused != paused:
        put(connection, name, paused=paused, cursor=now())
        actions.on_schedule(connection, name, "paused" if paused else "resumed", by)
