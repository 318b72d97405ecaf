"""Messages that wait to be sent. They are added in the transaction that causes them, so none is lost."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.core.processes import has_ended, this_process
from runner.core.times import now
from runner.ledger.database import lock
from runner.ledger.tables import outbox

Entry = sa.Row[Any]
_NOW = sa.bindparam("now", type_=outbox.c.next_attempt.type)
_READY = sa.and_(
    outbox.c.status == "pending",
    outbox.c.next_attempt <= _NOW,
    sa.or_(outbox.c.leased_until.is_(None), outbox.c.leased_until < _NOW),
)
_DUE = (
    sa.select(outbox.c.id, outbox.c.schedule, outbox.c.target, outbox.c.leased_until)
    .where(_READY)
    .order_by(outbox.c.id)
)


def has(connection: sa.Connection, key: str) -> bool:
    lock(connection, key)
    return bool(connection.scalar(sa.select(outbox.c.id).where(outbox.c.key == key)))


def add(connection: sa.Connection, key: str, **columns: Any) -> None:
    """Does nothing if the key was added before."""
    if not has(connection, key):
        moment = now()
        connection.execute(outbox.insert(), {"key": key, "created": moment, "next_attempt": moment, **columns})


def alerts_since(connection: sa.Connection, kind: str, schedule: str | None, since: datetime) -> int:
    """The most that one target was sent."""
    same = (outbox.c.alert == kind, outbox.c.schedule.is_not_distinct_from(schedule), outbox.c.created > since)
    return max(connection.scalars(sa.select(sa.func.count()).where(*same).group_by(outbox.c.target)), default=0)


def due(connection: sa.Connection, *, run_id: str | None = None, schedule: str | None = None) -> list[Entry]:
    """All that are ready, without their messages, or only of a run's, with its schedule's alerts."""
    query = _DUE
    if run_id:
        alerts = sa.and_(outbox.c.alert.is_not(None), outbox.c.schedule == (schedule or ""))
        query = query.where(sa.or_(outbox.c.run_id == run_id, alerts))
    return list(connection.execute(query, {"now": now()}))


def unsent(connection: sa.Connection, since: datetime) -> list[Entry]:
    """Those that are pending, and those given up that were last put off to `since` or later."""
    given_up = sa.and_(outbox.c.status == "failed", outbox.c.next_attempt >= since)
    columns = (column for column in outbox.c if column is not outbox.c.message)
    return list(connection.execute(sa.select(*columns).where(sa.or_(outbox.c.status == "pending", given_up))))


def of_run(connection: sa.Connection, run_id: str) -> list[Entry]:
    columns = (column for column in outbox.c if column is not outbox.c.message)
    return list(connection.execute(sa.select(*columns).where(outbox.c.run_id == run_id)))


def lease(connection: sa.Connection, entry_id: int, seconds: float) -> Entry | None:
    """Take an entry for one attempt, unless another sender has."""
    taken = {
        "leased_until": now() + timedelta(seconds=seconds),
        "leased_by": this_process(),
        "attempts": outbox.c.attempts + 1,
    }
    statement = outbox.update().where(outbox.c.id == entry_id, _READY).values(taken).returning(outbox)
    return connection.execute(statement, {"now": now()}).first()


def update(connection: sa.Connection, entry: Entry, **columns: Any) -> bool:
    """False if the lease ran out and another sender has taken the entry since."""
    ours = (outbox.c.id == entry.id, outbox.c.attempts == entry.attempts, outbox.c.status == "pending")
    return bool(connection.execute(outbox.update().where(*ours).values(**columns)).rowcount)


def make_all_due(connection: sa.Connection, *, starting: bool = True) -> None:
    """For a daemon that starts, or finds another dead. A target's own wait stands, as does a live sender's lease."""
    pending = outbox.c.status == "pending"
    connection.execute(outbox.update().where(pending, ~outbox.c.told_to_wait).values(next_attempt=now()))
    for sender in set(connection.scalars(sa.select(outbox.c.leased_by).where(pending, outbox.c.leased_until > now()))):
        # In a container, each start may get the same process id.
        if (starting and sender == this_process()) or has_ended(sender):
            connection.execute(outbox.update().where(pending, outbox.c.leased_by == sender).values(leased_until=None))


def all_failed(connection: sa.Connection, run_id: str) -> bool:
    return set(connection.scalars(sa.select(outbox.c.status).where(outbox.c.run_id == run_id))) == {"failed"}
