"""Stores the facts of a turn, and closes those that they contradict."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger.database import Database, lock
from runner.ledger.memory_reader import Row
from runner.ledger.tables import facts, memory
from runner.records.facts import Statement, name_key
from runner.security.secrets import redact

Version = tuple[Any, ...]


class FactStore:
    def __init__(self, database: Database, place: str) -> None:
        self._database, self._place = database, place
        self._current = sa.and_(facts.c.place == place, facts.c.closed.is_(None))
        self._pending = sa.and_(memory.c.place == place, memory.c.facts_due.is_not(None))

    def own_turn(self, run_id: str, key: str) -> Row | None:
        return self._turn(memory.c.run_id == run_id, memory.c.key == key)

    def left_turn(self) -> Row | None:
        """The oldest whose own run failed to find its facts, or died."""
        return self._turn(memory.c.facts_due <= now())

    def _turn(self, *conditions: sa.ColumnElement[bool]) -> Row | None:
        query = memory.select().where(self._pending, *conditions).order_by(memory.c.facts_due).limit(1)
        with self._database.read() as connection:
            return connection.execute(query).first()

    def _this(self, turn: Row) -> sa.Update:
        return memory.update().where(self._pending, memory.c.id == turn.id, memory.c.at == turn.at)

    def set_due(self, turn: Row, due: datetime | None) -> None:
        with self._database.write(sync=False) as connection:
            lock(connection, self._place)
            connection.execute(self._this(turn).values(facts_due=due))

    def version(self) -> Version:
        """It changes whenever the current facts do."""
        with self._database.read() as connection:
            return self._version(connection)

    def _version(self, connection: sa.Connection) -> Version:
        return tuple(connection.execute(sa.select(sa.func.count(), sa.func.max(facts.c.at)).where(self._current)).one())

    def add(self, turn: Row, statements: Sequence[Statement], version: Version) -> bool:
        """False, with nothing stored, if the facts are no longer those that the model compared the turn with."""
        with self._database.write(sync=False) as connection:
            lock(connection, self._place)
            if statements and self._version(connection) != version:
                return False
            if connection.execute(self._this(turn).values(facts_due=None)).rowcount:  # else forgotten, or done
                for statement in statements:
                    self._add(connection, turn, statement)
        return True

    def _add(self, connection: sa.Connection, turn: Row, new: Statement) -> None:
        subject, relation, target = (name_key(redact(name)) for name in (new.subject, new.relation, new.object))
        query = facts.select().where(self._current)
        of_subject = connection.execute(query.where(facts.c.subject_key == subject))
        alike = [row for row in of_subject if name_key(row.relation) == relation]
        same = next((row for row in alike if row.object_key == target), None)
        if new.until:
            rivals = [same] if same else []
        else:
            named = connection.execute(query.where(facts.c.id.in_(new.contradicts))).all()
            rivals = [row for row in (*named, *(alike if new.exclusive else ())) if not same or row.id != same.id]
        # What was said later wins, in whichever order the turns come to be read.
        later = [max(row.valid_from, new.since) for row in rivals if row.said > turn.at]
        until, moment = new.until or min(later, default=None), now()
        for row in rivals:
            if row.said <= turn.at:
                ended = {"valid_until": max(row.valid_from, new.until or new.since), "closed": moment}
                connection.execute(facts.update().where(facts.c.id == row.id).values(ended))
        if same:
            connection.execute(facts.update().where(facts.c.id == same.id).values(said=max(same.said, turn.at)))
            return
        words = {"subject": new.subject, "relation": new.relation, "object": new.object, "text": new.sentence}
        times = {"said": turn.at, "at": moment, "valid_from": new.since, "valid_until": until}
        links = {"entry": turn.id, "place": self._place, "subject_key": subject, "object_key": target}
        state = {"closed": moment if until else None, "outside": bool(turn.outside)}
        connection.execute(facts.insert().values(**words, **times, **links, **state))
