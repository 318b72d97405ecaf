"""Spend for pages and the API, which are asked again and again. It is read from the totals, not from the calls."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.core import events
from runner.ledger import costs
from runner.ledger.columns import from_microseconds, microseconds
from runner.ledger.database import Database, LedgerError
from runner.ledger.spend_totals import DAY, DAY_MINUTES, MINUTE, QUARTER_MINUTES, Sums, added, catch_up, unsummed
from runner.ledger.tables import spend_runs, spend_totals
from runner.records.costs import Spend

_NEVER = 2**62
_MOST_UNSUMMED = 50
_SUMS = [
    sa.func.min(spend_totals.c.first),
    *(sa.cast(sa.func.sum(spend_totals.c[name]), spend_totals.c[name].type) for name in Sums._fields[1:]),
]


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


@contextlib.contextmanager
def reading(database: Database) -> Iterator[sa.Connection]:
    """A read that will be quick, even if no daemon has kept the totals up."""
    try:
        catch_up(database, leaving=_MOST_UNSUMMED)
    except LedgerError as error:  # as on a full disk; the figures are the same, and come more slowly
        events.warning("spend.not_summed", error=error.message)
    with database.read() as connection:
        yield connection


def sums(
    connection: sa.Connection, by: tuple[str, ...], start: datetime, end: datetime | None = None
) -> dict[tuple[Any, ...], Sums]:
    """By columns of `spend_totals`. `end` is a UTC midnight, and so is `start` if they include workflow or node."""
    low, high = microseconds(start), microseconds(end) if end else _NEVER
    if low % (QUARTER_MINUTES * MINUTE) or (end and high % DAY):
        raise ValueError(f"No totals start at {start} and end at {end}.")
    midnight, columns = low + -low % DAY, [spend_totals.c[name] for name in by]
    parts, waiting = defaultdict(list), unsummed(connection).totals
    for minutes, since, until in ((QUARTER_MINUTES, low, midnight), (DAY_MINUTES, midnight, high)):
        if since < until:
            within = spend_totals.c.minutes == minutes, spend_totals.c.start.between(since, until - 1)
            for row in connection.execute(sa.select(*columns, *_SUMS).where(*within).group_by(*columns)):
                parts[row[: len(by)]].append(Sums._make(row[len(by) :]))
        for key, more in waiting.items():
            if key.minutes == minutes and since <= key.start < until:
                parts[tuple(getattr(key, name) for name in by)].append(more)
    return {group: added(some) for group, some in parts.items()}


def by_schedule(connection: sa.Connection, start: datetime) -> dict[str | None, Sums]:
    return {schedule: found for (schedule,), found in sums(connection, ("schedule",), start).items()}


def lines(connection: sa.Connection, start: datetime, end: datetime) -> list[Line]:
    found = sums(connection, ("start", *Line._fields[:4]), start, end)
    return [Line._make((*key[1:], from_microseconds(one.first), *one[1:])) for key, one in found.items()]


def spend(connection: sa.Connection, by: str, start: datetime, end: datetime) -> list[Spend]:
    """What `costs.spend` gives, from one UTC midnight to another."""
    grouping = "labels" if costs.label_of(by) else by
    counts = _run_counts(connection, grouping, microseconds(start), microseconds(end))
    rows = []
    for (name,), one in sums(connection, ("start" if by == "day" else grouping,), start, end).items():
        run_count, group = (counts[str(name)], name // DAY) if by == "day" else (counts[name], name)
        rows.append(
            (group, run_count, one.calls, one.input_tokens, one.output_tokens, one.usd, one.calls - one.unpriced)
        )
    return costs.arranged(by, rows)


def _run_counts(connection: sa.Connection, grouping: str, low: int, high: int) -> Counter[str | None]:
    """Each run counts on the first of its days that is in the period."""
    query = sa.select(spend_runs.c.name, sa.func.sum(spend_runs.c.runs)).group_by(spend_runs.c.name)
    within = spend_runs.c.grouping == grouping, spend_runs.c.start.between(low, high - 1), spend_runs.c.previous < low
    counts = Counter({name: int(count) for name, count in connection.execute(query.where(*within))})
    for key, count in unsummed(connection).runs.items():
        if key.grouping == grouping and key.previous < low <= key.start < high:
            counts[key.name] += count
    return counts
