"""What workflows remember from one run to the next."""

import json
from datetime import timedelta

import sqlalchemy as sa

from runner.content.items import digest
from runner.core.errors import RunError
from runner.core.times import now
from runner.ledger.database import LedgerError, lock
from runner.ledger.journal import Claimed
from runner.ledger.memory_reader import MemoryReader
from runner.ledger.tables import facts, memory
from runner.records.steps import Recalled, Remembrance

LEARNING_SECONDS = 600
"""Limit: A run has {:time} to find the facts of its turn. If it fails, it warns, and a later run reads the turn."""
_MOST_ENTRIES, _BATCH = 100_000, 1000
"""Limit: A memory holds {} entries, counting those that `retention` spares. The oldest are dropped, with their facts.
"""


def _place(entry: Remembrance) -> str:
    return digest(json.dumps([entry["workflow"], entry["segment"], entry["scope"], entry["history"]]))


class MemoryStore(Claimed):
    def _own(self, key: str) -> sa.ColumnElement[bool]:
        return sa.and_(memory.c.run_id == self.run.id, memory.c.key == key)

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        """The entries in the same place, oldest first, without the one that this step stored itself."""
        columns = memory.c.at, memory.c.run_id, memory.c.text, memory.c.reply
        query = sa.select(*columns).where(memory.c.place == _place(like), ~self._own(key))
        with self.database.read() as connection:
            rows = connection.execute(query.order_by(memory.c.id.desc()).limit(like["retention"])).all()
        return [Recalled(row.at, row.run_id, row.text, row.reply) for row in reversed(rows)]

    def reader(self, like: Remembrance, key: str) -> MemoryReader:
        return MemoryReader(self.database, _place(like), self.run.id, key)

    def store(self, entry: Remembrance, key: str) -> None:
        """Once for each key. Raises RunError."""
        here = memory.c.place == _place(entry)
        columns = {name: value for name, value in entry.items() if name not in ("retention", "facts")}
        due = now() + timedelta(seconds=LEARNING_SECONDS) if entry.get("facts") else None
        states_a_fact = sa.exists().where(facts.c.entry == memory.c.id, facts.c.closed.is_(None))
        spared = [memory.c.facts_due.is_(None), ~states_a_fact]
        try:
            with self.write() as connection:
                lock(connection, _place(entry))
                remove(connection, here, self._own(key))
                row = {"place": _place(entry), "run_id": self.run.id, "key": key, "at": now(), "facts_due": due}
                connection.execute(memory.insert().values(**row, **columns))
                newest_first = sa.select(memory.c.id).where(here).order_by(memory.c.id.desc()).limit(1)
                for kept, conditions in ((entry["retention"], spared), (_MOST_ENTRIES, [])):
                    if last := connection.scalar(newest_first.offset(kept)):
                        remove(connection, here, memory.c.id <= last, *conditions)
        except (LedgerError, sa.exc.DBAPIError) as error:
            raise RunError("memory", str(getattr(error, "orig", error))) from error


def remove(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> tuple[int, int]:
    """How many entries and facts went. The caller holds the lock of their place."""
    ids, stated = connection.scalars(sa.select(memory.c.id).where(*conditions)).all(), 0
    for start in range(0, len(ids), _BATCH):
        stated += connection.execute(facts.delete().where(facts.c.entry.in_(ids[start : start + _BATCH]))).rowcount
        connection.execute(memory.delete().where(memory.c.id.in_(ids[start : start + _BATCH])))
    return len(ids), stated
