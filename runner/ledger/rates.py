"""The calls of the last minute through each alias that has a `rate`, and the queue of those that wait for room."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.language.prices import RateLimit
from runner.ledger.database import lock
from runner.ledger.tables import rate_uses as uses
from runner.ledger.workers import clock

WINDOW = timedelta(minutes=1)
_ABANDONED_AFTER = timedelta(seconds=10)
"""A waiting call asks far more often than this, so one that has not has lost its process."""


def take(connection: sa.Connection, call: str, rates: Sequence[RateLimit], tokens: int) -> RateLimit | None:
    """None if the call may go, and it then counts. Otherwise the rate that it waits for, keeping its place."""
    lock(connection, "rates")
    moment = clock(connection)
    connection.execute(uses.delete().where(uses.c.at <= moment - WINDOW))
    connection.execute(uses.delete().where(uses.c.waiting, uses.c.at <= moment - _ABANDONED_AFTER, uses.c.call != call))
    place = connection.scalar(sa.select(sa.func.min(uses.c.id)).where(uses.c.call == call))
    # Those ahead in the queue count too, or a stream of small calls would keep a large one waiting.
    before = sa.true() if place is None else sa.or_(~uses.c.waiting, uses.c.id < place)
    totals = sa.select(sa.func.count(), sa.func.coalesce(sa.func.sum(uses.c.tokens), 0)).where(before)
    full = None
    for rate in rates:
        requests, used = connection.execute(totals.where(uses.c.alias == rate.alias, uses.c.call != call)).one()
        # A call that is larger than the whole allowance goes when it has the minute to itself.
        if (rate.requests and requests >= rate.requests) or (rate.tokens and used and used + tokens > rate.tokens):
            full = rate
            break
    columns = {"at": moment, "waiting": full is not None, "tokens": tokens}
    if place is None:
        _add(connection, call, rates, columns)
    else:
        connection.execute(uses.update().where(uses.c.call == call).values(columns))
    return full


def finish(connection: sa.Connection, call: str, rates: Sequence[RateLimit], tokens: int | None) -> None:
    """`tokens` is None if the call was never sent. Its minute starts now: the provider's cannot have started later."""
    lock(connection, "rates")
    connection.execute(uses.delete().where(uses.c.call == call))
    if tokens is not None:
        _add(connection, call, rates, {"at": clock(connection), "waiting": False, "tokens": tokens})


def _add(connection: sa.Connection, call: str, rates: Sequence[RateLimit], columns: dict[str, Any]) -> None:
    connection.execute(uses.insert(), [{"call": call, "alias": rate.alias, **columns} for rate in rates])
