"""The requests of a run's `http` nodes. Another attempt leaves these rows as they are, so that none is sent twice."""

import functools
import uuid
from typing import NamedTuple

import sqlalchemy as sa

from runner.content.values import Value
from runner.ledger import runs
from runner.ledger.journal import Claimed
from runner.ledger.tables import requests
from runner.records.run import TRIALS


class Entry(NamedTuple):
    place: str
    idempotency_key: str
    answered: str | None
    """The digest of the request that was answered, if one was."""
    reply: list[Value] | None
    """A list of the one value, since that may itself be null."""


_ENTRIES = sa.select(*(requests.c[name] for name in Entry._fields)).order_by(requests.c.id)


class RequestStore(Claimed):
    @property
    def is_trial(self) -> bool:
        return self.run.trigger in (*TRIALS, "test")

    @functools.cached_property
    def earlier_places(self) -> list[str]:
        with self.database.read() as connection:
            return list(entries(connection, self.run.id, requests.c.attempt < self.run.attempt))

    def enter(self, place: str, step: str) -> Entry:
        """The place's entry, made if it has none. It is on disk before anything is sent."""
        this_step = (requests.c.step == step, requests.c.attempt == self.run.attempt)
        with self.database.write() as connection:
            runs.fence(connection, self.run)
            # After a crash a task may come back with text withheld, and so with another place.
            for conditions in (this_step, (requests.c.place == place,)):
                for entry in entries(connection, self.run.id, *conditions).values():
                    return entry
            entry = Entry(place, str(uuid.uuid4()), None, None)
            made_by = {"run_id": self.run.id, "step": step, "attempt": self.run.attempt}
            connection.execute(requests.insert(), entry._asdict() | made_by)
        return entry

    def save_reply(self, entry: Entry, digest: str, reply: list[Value]) -> None:
        """Even if the run was cancelled or taken over meanwhile, since the request cannot be undone."""
        this = requests.update().where(requests.c.run_id == self.run.id, requests.c.place == entry.place)
        self.insist(lambda connection: connection.execute(this.values(answered=digest, reply=reply)))


def entries(connection: sa.Connection, run_id: str, *conditions: sa.ColumnElement[bool]) -> dict[str, Entry]:
    """By place, oldest first."""
    rows = connection.execute(_ENTRIES.where(requests.c.run_id == run_id, *conditions))
    return {row.place: Entry._make(row) for row in rows}
