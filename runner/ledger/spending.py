"""Spend for a process that is asked again and again. Old calls are summed once an hour, and new ones every time."""

import threading
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from runner.base.times import now
from runner.ledger.costs import GROUPINGS
from runner.ledger.tables import calls, runs

_MOST_KEPT = 64
_SETTLED_AFTER = timedelta(minutes=10)


class Line(NamedTuple):
    """Answered calls that share a UTC day, a schedule, a model and a commit. Lines add up."""

    schedule: str | None
    model: str
    commit: str | None
    first: datetime
    calls: int
    runs: int
    """Those whose first answered call is among these."""
    unpriced: int
    usd: float
    input_tokens: int
    output_tokens: int


class SpendCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._hour: datetime | None = None
        self._kept: dict[datetime, list[Line]] = {}

    def since(self, connection: sa.Connection, start: datetime) -> list[Line]:
        """A call that took over ten minutes to answer may be left out until the next full hour."""
        hour = now().replace(minute=0, second=0, microsecond=0)
        cut = max(start, hour - _SETTLED_AFTER)
        with self._lock:
            if hour != self._hour or len(self._kept) > _MOST_KEPT:
                self._hour, self._kept = hour, {}
            if start not in self._kept:
                self._kept[start] = _lines(connection, calls.c.at >= start, calls.c.at < cut)
            old = self._kept[start]
        # With two ends, SQLite expects few rows and takes the index of times.
        return old + _lines(connection, calls.c.at >= cut, calls.c.at < cut + timedelta(days=365))


def _lines(connection: sa.Connection, *span: sa.ColumnElement[bool]) -> list[Line]:
    return list(map(Line._make, connection.execute(_SUMS.where(*span))))


_OTHER = calls.alias()
_HAS_EARLIER = sa.exists().where(_OTHER.c.run_id == calls.c.run_id, _OTHER.c.id < calls.c.id, _OTHER.c.answered)
_SUMS = (
    sa.select(
        calls.c.schedule,
        calls.c.model,
        runs.c.commit,
        sa.func.min(calls.c.at),
        sa.func.count(),
        sa.func.count(sa.case((~_HAS_EARLIER, 1))),
        sa.func.count() - sa.func.count(calls.c.cost_usd),
        sa.func.coalesce(sa.func.sum(calls.c.cost_usd), 0.0),
        sa.cast(sa.func.sum(calls.c.input_tokens), sa.BigInteger),
        sa.cast(sa.func.sum(calls.c.output_tokens), sa.BigInteger),
    )
    .select_from(calls.join(runs))
    .where(calls.c.answered)
    .group_by(GROUPINGS["day"], calls.c.schedule, calls.c.model, runs.c.commit)
)
