"""One memory's entries or facts, as a search reads them."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.ledger.database import Database, lock
from runner.ledger.tables import facts, memory

Row = sa.Row[Any]
Stamp = tuple[int, datetime]
"""A row's id and time. SQLite gives the id of a deleted last row to the next one."""
_NEIGHBOURS = 200
"""Limit: For each entity that `recall: facts` follows, it reads the newest {} facts with that subject, and as many with
that object.
"""


class Changes(NamedTuple):
    continues: bool
    """If not, `added` is every row."""
    added: Sequence[Row]
    first: int


@dataclass(frozen=True)
class MemoryReader:
    database: Database
    place: str
    run_id: str
    key: str
    """Of the step that reads, whose own entry is left out."""
    before: datetime | None = None
    """For a replay, which sees the memory as it was then and writes nothing."""
    of_facts: bool = False

    @property
    def _table(self) -> sa.Table:
        return facts if self.of_facts else memory

    @property
    def _reply(self) -> sa.ColumnElement[Any]:
        return sa.null().label("reply") if self.of_facts else memory.c.reply

    def _select(self, *columns: Any) -> sa.Select[Any]:
        return sa.select(*columns).select_from(self._table).where(self._table.c.place == self.place)

    def _visible(self) -> list[sa.ColumnElement[bool]]:
        if self.of_facts:
            return _current(self.before)
        own = sa.and_(memory.c.run_id == self.run_id, memory.c.key == self.key)
        return [~own, *([memory.c.at < self.before] if self.before else [])]

    def changes(self, last: Stamp | None) -> Changes:
        """What was stored after the row `last`."""
        c = self._table.c
        with self.database.read() as connection:
            after = last[0] if last and connection.scalar(self._select(c.at).where(c.id == last[0])) == last[1] else 0
            added = connection.execute(
                self._select(c.id, c.at, c.text, self._reply, c.vector).where(c.id > after).order_by(c.id)
            ).all()
            first = connection.scalar(self._select(c.id).order_by(c.place, c.id).limit(1))
        return Changes(bool(after), added, first or 0)

    def count(self) -> int:
        with self.database.read() as connection:
            return int(connection.execute(self._select(sa.func.count())).scalar_one())

    def ids(self) -> Sequence[int]:
        with self.database.read() as connection:
            return connection.scalars(self._select(self._table.c.id)).all()

    def rows(self, ids: Sequence[int], *, hidden_too: bool = False) -> list[Row]:
        """Those that may be recalled, in the order given."""
        columns = [self._table, *([self._reply] if self.of_facts else [])]
        query = self._select(*columns).where(self._table.c.id.in_(ids), *([] if hidden_too else self._visible()))
        with self.database.read() as connection:
            found = {row.id: row for row in connection.execute(query)}
        return [found[one] for one in ids if one in found]

    def about(self, entities: Collection[str]) -> set[int]:
        """The ids of each entity's newest current facts."""
        if not entities:
            return set()
        given = {f"entity{number}": entity for number, entity in enumerate(entities)} | {"place": self.place}
        query = _neighbours(len(entities), self.before)
        with self.database.read() as connection:
            return set(connection.scalars(query, given).all())

    def known(self, entities: Collection[str]) -> set[str]:
        """Those of these keys that a fact names."""
        with self.database.read() as connection:
            return {
                key
                for column in (facts.c.subject_key, facts.c.object_key)
                for key in connection.scalars(self._select(column).where(column.in_(entities)).distinct())
            }

    def keep_vectors(self, vectors: Mapping[Stamp, bytes]) -> None:
        if self.before or not vectors:
            return
        c = self._table.c
        update = self._table.update().where(c.id == sa.bindparam("row"), c.at == sa.bindparam("stored"))
        with self.database.write(sync=False) as connection:
            lock(connection, self.place)
            rows = [{"row": row, "stored": at, "vector": vector} for (row, at), vector in vectors.items()]
            connection.execute(update, rows)


def _current(moment: datetime | None) -> list[sa.ColumnElement[bool]]:
    if moment:
        return [facts.c.at < moment, sa.or_(facts.c.closed.is_(None), facts.c.closed >= moment)]
    return [facts.c.closed.is_(None)]


@functools.lru_cache(64)
def _neighbours(entities: int, moment: datetime | None) -> sa.CompoundSelect[Any]:
    """One query for all, built once: round trips and building would take longer than the search."""
    here = sa.select(facts.c.id).where(facts.c.place == sa.bindparam("place"), *_current(moment))
    parts = [
        here.where(column == sa.bindparam(f"entity{number}")).order_by(facts.c.id.desc()).limit(_NEIGHBOURS).subquery()
        for number in range(entities)
        for column in (facts.c.subject_key, facts.c.object_key)
    ]
    return sa.union_all(*(sa.select(part) for part in parts))
