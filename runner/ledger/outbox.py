"""Messages that wait to be sent. They are added in the transaction that ends their run, so none is lost."""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.base.times import now
from runner.ledger.tables import outbox

Letter = sa.Row[Any]


def add(connection: sa.Connection, key: str, **columns: Any) -> None:
    """Does nothing if the key was added before."""
    if not connection.scalar(sa.select(outbox.c.id).where(outbox.c.key == key)):
        moment = now()
        connection.execute(outbox.insert(), {"key": key, "created": moment, "next_attempt": moment, **columns})


def due(connection: sa.Connection, run_id: str | None = None) -> list[int]:
    query = sa.select(outbox.c.id).where(_ready()).order_by(outbox.c.id)
    return list(connection.scalars(query.where(outbox.c.run_id == run_id) if run_id else query))


def lease(connection: sa.Connection, letter_id: int, seconds: float) -> Letter | None:
    """Take a letter for one attempt, unless another sender has."""
    taken = {"leased_until": now() + timedelta(seconds=seconds), "attempts": outbox.c.attempts + 1}
    return connection.execute(
        outbox.update().where(outbox.c.id == letter_id, _ready()).values(taken).returning(outbox)
    ).first()


def update(connection: sa.Connection, letter_id: int, **columns: Any) -> None:
    connection.execute(outbox.update().where(outbox.c.id == letter_id).values(**columns))


def make_all_due(connection: sa.Connection) -> None:
    connection.execute(
        outbox.update().where(outbox.c.status == "pending").values(next_attempt=now(), leased_until=None)
    )


def all_failed(connection: sa.Connection, run_id: str) -> bool:
    return set(connection.scalars(sa.select(outbox.c.status).where(outbox.c.run_id == run_id))) == {"failed"}


def _ready() -> sa.ColumnElement[bool]:
    moment = now()
    free = sa.or_(outbox.c.leased_until.is_(None), outbox.c.leased_until < moment)
    return sa.and_(outbox.c.status == "pending", outbox.c.next_attempt <= moment, free)
