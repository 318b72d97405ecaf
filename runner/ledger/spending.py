"""Spend for a process that is asked again and again. Settled calls are summed once, and new ones every time."""

import operator
import threading
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import batches
from runner.ledger.costs import GROUPINGS, LABELS
from runner.ledger.tables import calls, runs

_EPOCH, _DAY = datetime.fromtimestamp(0, UTC), timedelta(days=1)
_MARGIN = timedelta(minutes=10)  # for a transaction that is not yet stored, and another machine's clock


class Line(NamedTuple):
    """Answered calls that share a UTC day, a schedule, a model, a commit and labels. Lines add up."""

    schedule: str | None
    model: str
    commit: str | None
    labels: str | None
    """As they are stored."""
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
        self._forget()

    def _forget(self) -> None:
        self._cut = _EPOCH
        self._settled: dict[object, Line] = {}
        """All calls before the cut."""
        self._first_days: dict[datetime, list[Line]] = {}
        """From a time to the next UTC midnight, for a month that starts in another zone."""

    def since(self, connection: sa.Connection, start: datetime) -> list[Line]:
        start = start.astimezone(UTC)
        midnight = start + (_EPOCH - start) % _DAY
        with self._lock:
            self._move_cut(connection)
            kept, rest = [], start
            if midnight <= self._cut:
                if midnight > start and start not in self._first_days:
                    self._first_days[start] = _lines(connection, start, midnight)
                days = [line for line in self._settled.values() if line.first >= midnight]
                kept, rest = self._first_days.get(start, []) + days, self._cut
        return kept + _lines(connection, rest, now() + _DAY)

    def _move_cut(self, connection: sa.Connection) -> None:
        moment = now()
        if moment < self._cut:  # the clock was set back
            self._forget()
        if moment - self._cut < 2 * _MARGIN:
            return
        # A call that is under way has its cost still to come.
        lately = calls.c.at.between(max(self._cut, moment - _DAY), moment - _MARGIN)
        under_way = sa.select(sa.func.min(calls.c.at)).where(lately, calls.c.expires.is_not(None))
        cut = connection.scalar(under_way) or moment - _MARGIN
        cut = max(self._cut, min([cut, *(batch.created for batch in batches.unended(connection))]))
        for line in _lines(connection, self._cut, cut):
            key = (*line[:4], line.first.date())
            if known := self._settled.get(key):
                line = Line._make((*known[:5], *map(operator.add, known[5:], line[5:])))
            self._settled[key] = line
        self._cut = cut


def _lines(connection: sa.Connection, start: datetime, end: datetime) -> list[Line]:
    return list(map(Line._make, connection.execute(_SUMS.where(calls.c.at >= start, calls.c.at < end))))


_OTHER = calls.alias()
_HAS_EARLIER = sa.exists().where(_OTHER.c.run_id == calls.c.run_id, _OTHER.c.id < calls.c.id, _OTHER.c.answered)
_SUMS = (
    sa.select(
        calls.c.schedule,
        calls.c.model,
        runs.c.commit,
        LABELS,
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
    .group_by(GROUPINGS["day"], calls.c.schedule, calls.c.model, runs.c.commit, LABELS)
)
