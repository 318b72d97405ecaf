"""Sums answered calls into totals, so that a report reads a few rows for each day however many calls it had.

A call is marked `summed` by the transaction that adds it, and a reader adds those that are not marked yet. So a
report is right whenever the summing is done, by whom, and if it never is. Making a call costs nothing more.
"""

import importlib
import itertools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.content.items import digest
from runner.ledger.database import Database, by_index, lock
from runner.ledger.tables import UNSUMMED, calls, runs, spend_runs, spend_totals

MINUTE = 60_000_000
DAY_MINUTES, QUARTER_MINUTES = 1440, 15
"""Every time zone starts its month on a quarter of an hour."""
DAY = DAY_MINUTES * MINUTE
_QUARTER = QUARTER_MINUTES * MINUTE
_GROUPINGS = ("schedule", "workflow", "model", "node", "commit", "labels", "day")
_BATCH = 5000
_LOCK = "spend totals"
_Place = tuple[int, str | None, str, str | None, str | None, str, str]


class Call(NamedTuple):
    id: int
    run_id: str
    at: int
    schedule: str | None
    model: str
    commit: str | None
    labels: str | None
    workflow: str
    node: str
    cost_usd: float | None
    input_tokens: int
    output_tokens: int
    summed: bool | None

    def place(self, length: int) -> _Place:
        """The start of its period of that length, and all that spend is grouped by."""
        return self.at - self.at % length, self.schedule, self.model, self.commit, self.labels, self.workflow, self.node


class TotalKey(NamedTuple):
    minutes: int
    start: int
    schedule: str | None
    model: str
    commit: str | None
    labels: str | None
    workflow: str | None
    node: str | None


class RunsKey(NamedTuple):
    grouping: str
    name: str | None
    start: int
    previous: int


class Sums(NamedTuple):
    first: int
    calls: int
    runs: int
    unpriced: int
    usd: float
    input_tokens: int
    output_tokens: int


@dataclass
class Change:
    """What some calls add to the two tables."""

    totals: dict[TotalKey, Sums] = field(default_factory=dict)
    runs: Counter[RunsKey] = field(default_factory=Counter)


_AT = sa.type_coerce(calls.c.at, sa.BigInteger)
_COLUMNS: dict[str, sa.ColumnElement[Any]] = {"at": _AT, "labels": sa.type_coerce(calls.c.labels, sa.Text)}
_COLUMNS |= {"commit": runs.c.commit, "workflow": runs.c.workflow}
_CALLS = sa.select(*(_COLUMNS[name] if name in _COLUMNS else calls.c[name] for name in Call._fields))
_CALLS = _CALLS.select_from(calls.join(runs)).where(calls.c.answered)
_UNSUMMED = sa.select(calls.c.id, calls.c.run_id).where(UNSUMMED)


def catch_up(database: Database, *, leaving: int = 0) -> None:
    """In short transactions. It writes nothing if no more than `leaving` calls wait."""
    with database.read() as connection, by_index(connection):
        if len(connection.execute(_UNSUMMED.limit(leaving + 1)).all()) <= leaving:
            return
    while True:
        with database.write(sync=False) as connection:
            if sum_some(connection, _BATCH) < _BATCH:
                return
        time.sleep(0.05)  # lets other writers have the ledger


def sum_some(connection: sa.Connection, most: int) -> int:
    """Gives how many calls it summed. It waits for no call's row, so it cannot deadlock with a run."""
    lock(connection, _LOCK)
    with by_index(connection):
        taken = connection.execute(_UNSUMMED.limit(most).with_for_update(skip_locked=True, key_share=True)).all()
        if taken:
            _store(connection, _adding(connection, taken))
            connection.execute(calls.update().where(calls.c.id.in_([call.id for call in taken])).values(summed=True))
    return len(taken)


def unsummed(connection: sa.Connection) -> Change:
    with by_index(connection):
        return _adding(connection, connection.execute(_UNSUMMED).all())


def withdraw(connection: sa.Connection, run_id: str) -> None:
    """For a run whose commit is about to change. Its calls are then summed again, under the new one."""
    lock(connection, _LOCK)
    if not (own := _read(connection, calls.c.run_id == run_id, calls.c.summed)):
        return
    connection.execute(calls.update().where(calls.c.run_id == run_id).values(summed=None))
    gone = _change([([], own)])
    # A sum of dollars and an earliest time cannot be taken back exactly, so the others' are made again.
    days = {call.at - call.at % DAY for call in own}
    rest = [call for day in days for call in _read(connection, calls.c.summed, _AT.between(day, day + DAY - 1))]
    left = _change([([], rest)]).totals
    for key, sums in gone.totals.items():
        this = spend_totals.c.key == _digest(key)
        if key in left:
            values = left[key]._asdict() | {"runs": spend_totals.c.runs - sums.runs}
            connection.execute(spend_totals.update().where(this).values(values))
        else:
            connection.execute(spend_totals.delete().where(this))
    _store(connection, Change(runs=Counter({key: -count for key, count in gone.runs.items()})))


def added(parts: Sequence[Sums]) -> Sums:
    if len(parts) == 1:
        return parts[0]
    first, count, started, unpriced, usd, tokens_in, tokens_out = zip(*parts, strict=True)
    return Sums(min(first), sum(count), sum(started), sum(unpriced), math.fsum(usd), sum(tokens_in), sum(tokens_out))


def _read(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Call]:
    return list(map(Call._make, connection.execute(_CALLS.where(*conditions)).all()))


def _adding(connection: sa.Connection, taken: Sequence[sa.Row[Any, Any]]) -> Change:
    new, run_ids = {call.id for call in taken}, list({call.run_id for call in taken})
    by_run: dict[str, tuple[list[Call], list[Call]]] = defaultdict(lambda: ([], []))
    for start in range(0, len(run_ids), _BATCH):
        for call in _read(connection, calls.c.run_id.in_(run_ids[start : start + _BATCH])):
            if call.summed or call.id in new:
                by_run[call.run_id][call.id in new].append(call)
    return _change(by_run.values())


def _change(of_runs: Iterable[tuple[list[Call], list[Call]]]) -> Change:
    """For each run: its calls that are summed already, and those to add."""
    parts: dict[_Place, list[Sums]] = defaultdict(list)
    alike: Counter[frozenset[_Place]] = Counter()  # most runs call the same models from the same nodes
    for old, new in of_runs:
        for call in new:
            figures = int(call.cost_usd is None), call.cost_usd or 0.0, call.input_tokens, call.output_tokens
            parts[call.place(_QUARTER)].append(Sums(call.at, 1, 0, *figures))
        # Calls are not answered in order, so a run is counted anew each time.
        for some, step in ((old, -1), (old + new, 1)):
            if some:
                first = min(some, key=lambda call: call.id)
                parts[first.place(_QUARTER)].append(Sums(first.at, 0, step, 0, 0.0, 0, 0))
                alike[frozenset(call.place(DAY) for call in some)] += step
    totals, counts = defaultdict(list), Counter[RunsKey]()
    for (start, schedule, model, commit, labels, workflow, node), shares in parts.items():
        shared, whole = (schedule, model, commit, labels), added(shares)
        totals[TotalKey(DAY_MINUTES, start - start % DAY, *shared, workflow, f"{workflow}/{node}")].append(whole)
        totals[TotalKey(QUARTER_MINUTES, start, *shared, None, None)].append(whole)
    for places, count in alike.items():
        counts.update(dict.fromkeys(_runs_keys(places), count))
    return Change({key: added(shares) for key, shares in totals.items()}, counts)


def _runs_keys(of_run: Iterable[_Place]) -> Iterator[RunsKey]:
    days: dict[tuple[str, str | None], set[int]] = defaultdict(set)
    for day, schedule, model, commit, labels, workflow, node in of_run:
        names = (schedule, workflow, model, f"{workflow}/{node}", commit, labels, str(day))
        for group in zip(_GROUPINGS, names, strict=True):
            days[group].add(day)
    for group, some in days.items():
        yield from (RunsKey(*group, day, previous) for previous, day in itertools.pairwise([-1, *sorted(some)]))


def _store(connection: sa.Connection, change: Change) -> None:
    totals = [{"key": _digest(key), **key._asdict(), **sums._asdict()} for key, sums in change.totals.items()]
    counts = [{"key": _digest(key), **key._asdict(), "runs": count} for key, count in change.runs.items() if count]
    for table, rows, figures in ((spend_totals, totals, Sums._fields), (spend_runs, counts, ("runs",))):
        insert = importlib.import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
        values: dict[str, Any] = {name: table.c[name] + insert.excluded[name] for name in figures}
        if "first" in values:
            ours, theirs = table.c.first, insert.excluded.first
            values["first"] = sa.case((theirs < ours, theirs), else_=ours)
        if rows:
            connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=values), rows)


def _digest(key: TotalKey | RunsKey) -> str:
    return digest(ascii(tuple(key)))
