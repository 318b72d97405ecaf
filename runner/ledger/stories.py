"""The stories that each `rank` met, from which later runs of the series learn trends and repeats.

Nothing here says whether a story was delivered. It was if it made the cut and its item is still in the seen set, so
whatever gives a run's items back gives its stories back too.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.ledger.database import lock
from runner.ledger.journal import Claimed
from runner.ledger.runs import RunRow, same_series
from runner.ledger.seen import claimed_by
from runner.ledger.tables import runs, seen, stories
from runner.records.run import GOOD
from runner.records.stories import Past, Report, Sighting

_RUNS = 3
_TOLD_FOR = timedelta(days=7)
_MOST_TOLD = 10_000
_SLOT = sa.func.coalesce(runs.c.due, runs.c.started)


class StoryStore(Claimed):
    def past(self, node: str) -> Past:
        with self.database.read() as connection:
            return past_of(connection, self.run, node)

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        """Refuses if another run has recorded its stories since `past` was read."""
        with self.write() as connection:
            lock(connection, f"stories:{self.run.schedule or self.run.workflow}")
            if _mark(connection, self.run) != past.mark:
                return False
            this = {"run_id": self.run.id, "key": key}
            connection.execute(stories.delete().filter_by(**this))
            kept, others = [one for one in sightings if one.kept_as], [one for one in sightings if not one.kept_as]
            connection.execute(stories.insert().values(**this, node=node, kept=kept, others=others))
        return True


def past_of(connection: sa.Connection, run: RunRow, node: str, *conditions: sa.ColumnElement[bool]) -> Past:
    """`conditions` narrow the runs that count."""
    mark = _mark(connection, run)  # first, so that whatever is recorded during the other reads changes it
    slot, others = run.due or run.started, _of_others(run, stories.c.run_id).where(*conditions)
    earlier = others.where(runs.c.status.in_(GOOD), sa.literal(slot, runs.c.due.type) >= _SLOT)
    last = _latest(connection, earlier.where(stories.c.node == node), _RUNS)
    recent = others.where(sa.literal(slot - _TOLD_FOR, runs.c.due.type) <= _SLOT)
    holds_items = sa.exists().where(seen.c.run_id == runs.c.id)
    told: list[Sighting] = []
    for run_id in dict.fromkeys(_latest(connection, recent.where(holds_items)) + last):  # `last`, for a weekly schedule
        if len(told) < _MOST_TOLD and (kept := _sightings(connection, run_id, [stories.c.kept])):
            still_seen = claimed_by(connection, run_id)
            told += [sighting for sighting in kept if sighting.kept_as in still_seen]
    met = [_sightings(connection, run_id, [stories.c.kept, stories.c.others], node) for run_id in last]
    return Past(met, told, claimed_by(connection, run.id), mark)


def _of_others(run: RunRow, column: Any) -> sa.Select[Any]:
    return sa.select(column).select_from(stories.join(runs)).where(same_series(run), runs.c.id != run.id)


def _mark(connection: sa.Connection, run: RunRow) -> int:
    return connection.scalar(_of_others(run, sa.func.max(stories.c.id))) or 0


def _latest(connection: sa.Connection, query: sa.Select[Any], most: int | None = None) -> list[str]:
    newest_first = query.group_by(stories.c.run_id).order_by(
        sa.func.max(_SLOT).desc(), sa.func.max(stories.c.id).desc()
    )
    return list(connection.scalars(newest_first.limit(most)))


def _sightings(connection: sa.Connection, run_id: str, columns: list[Any], node: str | None = None) -> list[Sighting]:
    query = sa.select(*columns).where(stories.c.run_id == run_id).order_by(stories.c.key)
    return [
        Sighting(breadth, [Report(*report) for report in reports], kept_as)
        for row in connection.execute(query.where(stories.c.node == node) if node else query)
        for stored in row
        for breadth, reports, kept_as in stored
    ]
