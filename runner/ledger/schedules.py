"""A schedule beyond its file: how far its slots are accounted for, and whether it is paused."""

from typing import Any

import sqlalchemy as sa

from runner.ledger.tables import schedules


def get(connection: sa.Connection, name: str) -> sa.Row[Any] | None:
    return connection.execute(schedules.select().where(schedules.c.name == name)).first()


def every(connection: sa.Connection) -> dict[str, sa.Row[Any]]:
    return {row.name: row for row in connection.execute(schedules.select())}


def put(connection: sa.Connection, name: str, **columns: Any) -> None:
    if not connection.execute(schedules.update().where(schedules.c.name == name), columns).rowcount:
        connection.execute(schedules.insert(), {"name": name, **columns})
