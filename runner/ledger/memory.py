"""What workflows remember from one run to the next."""

import json

import sqlalchemy as sa

from runner.content.items import digest
from runner.core.errors import RunError
from runner.core.times import now
from runner.ledger.database import LedgerError, lock
from runner.ledger.journal import Claimed
from runner.ledger.tables import memory
from runner.records.steps import Recalled, Remembrance


def _place(entry: Remembrance) -> str:
    return digest(json.dumps([entry["workflow"], entry["segment"], entry["scope"], entry["history"]]))


class MemoryStore(Claimed):
    def _own(self, key: str) -> sa.ColumnElement[bool]:
        return sa.and_(memory.c.run_id == self.run.id, memory.c.key == key)

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        """The entries in the same place, oldest first, without the one that this step stored itself."""
        query = memory.select().where(memory.c.place == _place(like), ~self._own(key))
        with self.database.read() as connection:
            rows = connection.execute(query.order_by(memory.c.id.desc()).limit(like["retention"])).all()
        return [Recalled(row.at, row.run_id, row.text, row.reply) for row in reversed(rows)]

    def store(self, entry: Remembrance, key: str) -> None:
        """Once for each key. Raises RunError."""
        here = memory.c.place == _place(entry)
        kept = sa.select(memory.c.id).where(here).order_by(memory.c.id.desc()).limit(entry["retention"])
        columns = {name: value for name, value in entry.items() if name != "retention"}
        try:
            with self.write() as connection:
                lock(connection, _place(entry))
                connection.execute(memory.delete().where(here, self._own(key)))
                connection.execute(
                    memory.insert().values(place=_place(entry), run_id=self.run.id, key=key, at=now(), **columns)
                )
                connection.execute(memory.delete().where(here, memory.c.id.not_in(kept)))
        except (LedgerError, sa.exc.DBAPIError) as error:
            raise RunError("memory", str(getattr(error, "orig", error))) from error
