"""A batch's row. It is `preparing` while budget is reserved, `sending` from just before it is submitted, `open` once
the provider's id is stored, and `ended` once all its calls are settled or released.
"""

import secrets
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import runs
from runner.ledger.columns import restored
from runner.ledger.tables import batches, calls, schedules
from runner.ledger.tables import runs as runs_table
from runner.records.run import GOOD

BatchRow = sa.Row[Any]
_UNENDED = batches.c.status.in_(("preparing", "sending", "open"))
_COLUMNS = [column for column in batches.c if column.name != "access"]
_CALLS_AVERAGED = 200


def add(connection: sa.Connection, run: runs.RunRow, **columns: Any) -> str:
    name, moment = f"cg{secrets.token_hex(8)}", now()
    of_run = {"run_id": run.id, "attempt": run.attempt, "epoch": run.epoch}
    connection.execute(batches.insert(), {"id": name, "created": moment, "next_look": moment, **of_run, **columns})
    return name


def move(connection: sa.Connection, name: str, was: str, **columns: Any) -> bool:
    """False if its status is no longer `was`."""
    this = batches.update().where(batches.c.id == name, batches.c.status == was)
    return bool(connection.execute(this.values(**columns)).rowcount)


def of_run(connection: sa.Connection, run_id: str) -> list[BatchRow]:
    return list(connection.execute(sa.select(*_COLUMNS).where(batches.c.run_id == run_id)))


def awaited(connection: sa.Connection, run: runs.RunRow) -> list[BatchRow]:
    """Those whose replies the run can still wait for."""
    unended = (batch for batch in of_run(connection, run.id) if batch.status in ("sending", "open"))
    return [batch for batch in unended if batch.attempt == run.attempt and not batch.abandoned]


def unended(connection: sa.Connection, due_by: datetime | None = None) -> list[BatchRow]:
    query = sa.select(*_COLUMNS).where(_UNENDED).order_by(batches.c.next_look)
    return list(connection.execute(query.where(batches.c.next_look <= due_by) if due_by else query))


def take(connection: sa.Connection, batch: BatchRow, next_look: datetime) -> bool:
    """For one look. False if another daemon has taken it since it was read."""
    this = batches.update().where(batches.c.id == batch.id, batches.c.next_look == batch.next_look, _UNENDED)
    return bool(connection.execute(this.values(next_look=next_look)).rowcount)


def access_of(connection: sa.Connection, name: str) -> dict[str, Any]:
    access: dict[str, Any] = connection.scalar(sa.select(restored(batches.c.access)).where(batches.c.id == name))
    return access


def provider_ids(connection: sa.Connection, since: datetime) -> frozenset[str]:
    return frozenset(connection.scalars(sa.select(batches.c.provider_id).where(batches.c.created >= since)))


def unanswered(connection: sa.Connection, batch: BatchRow) -> list[sa.Row[Any]]:
    """Its calls' tickets, keys and nodes."""
    ours = (calls.c.run_id == batch.run_id, calls.c.batch == batch.id, ~calls.c.answered)
    return list(connection.execute(sa.select(calls.c.id, calls.c.key, calls.c.node).where(*ours)))


def entry_id(name: str, ticket: int) -> str:
    """Anthropic allows 64 letters, digits, hyphens and underscores."""
    return f"{name}-{ticket}"


def keep_replies(connection: sa.Connection, name: str, replies: dict[int, Any]) -> None:
    for ticket, reply in replies.items():
        connection.execute(calls.update().where(calls.c.id == ticket, calls.c.batch == name).values(reply=reply))


def release(connection: sa.Connection, batch: BatchRow, tickets: list[int]) -> None:
    """Calls that were not billed. By the batch too, as SQLite gives a deleted row's id to the next."""
    ours = calls.delete().where(calls.c.batch == batch.id, ~calls.c.answered)
    count = sum(connection.execute(ours.where(calls.c.id == ticket)).rowcount for ticket in tickets)
    runs.update(connection, batch.run_id, unanswered_calls=runs_table.c.unanswered_calls - count)


def lift_budget_stops(connection: sa.Connection) -> None:
    """A call may have been refused only for what a batch had reserved. If not, the next is refused again."""
    stopped = sa.select(schedules.c.name).where(schedules.c.budget_stop.is_not(None)).order_by(schedules.c.name)
    for name in connection.scalars(stopped).all():
        connection.execute(schedules.update().where(schedules.c.name == name).values(budget_stop=None))


def live_call_seconds(connection: sa.Connection, schedule: str) -> float:
    """The mean of the schedule's latest live calls, or 0."""
    live = (calls.c.schedule == schedule, calls.c.answered, calls.c.batch.is_(None))
    latest = sa.select(calls.c.seconds).where(*live).order_by(calls.c.at.desc()).limit(_CALLS_AVERAGED).subquery()
    return float(connection.scalar(sa.select(sa.func.avg(latest.c.seconds))) or 0)


def last_answered_run(connection: sa.Connection, schedule: str) -> str | None:
    good = (runs_table.c.schedule == schedule, runs_table.c.status.in_(set(GOOD) - {"empty"}))
    run_id: str | None = connection.scalar(
        sa.select(runs_table.c.id).where(*good).order_by(runs_table.c.created.desc()).limit(1)
    )
    return run_id


def calls_by_node(connection: sa.Connection, run_id: str) -> dict[str, int]:
    query = sa.select(calls.c.node, sa.func.count(calls.c.key.distinct())).where(calls.c.run_id == run_id)
    return {row[0]: row[1] for row in connection.execute(query.group_by(calls.c.node))}
