"""Which items a series of runs has delivered.

A run claims its new items as it fetches them, so that an overlapping run leaves them alone. The claims of a run
that delivers stay for good, and all others are given back.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime

import sqlalchemy as sa

from runner.ledger import runs
from runner.ledger.database import lock
from runner.ledger.journal import Claimed
from runner.ledger.tables import seen


def _batches(keys: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(keys)
    while batch := list(itertools.islice(remaining, 500)):
        yield batch


class SeenSet(Claimed):
    def last_good_slot(self) -> datetime | None:
        with self.database.read() as connection:
            return runs.last_good_slot(connection, self.run)

    def claim(self, offers: Sequence[Sequence[tuple[str, str]]], limit: int) -> set[str]:
        scope = f"schedule:{self.run.schedule}" if self.run.schedule else f"workflow:{self.run.workflow}"
        with self.write() as connection:
            lock(connection, scope)
            known = [
                row
                for batch in _batches({key for offer in offers for key, _ in offer})
                for row in connection.execute(seen.select().where(seen.c.scope == scope, seen.c.key.in_(batch)))
            ]
            taken = {row.key for row in known if row.run_id != self.run.id}
            chosen = {pair for offer in offers for pair in [pair for pair in offer if pair[0] not in taken][:limit]}
            if new := chosen - {(row.key, row.handle) for row in known}:
                rows = [{"scope": scope, "key": key, "handle": handle, "run_id": self.run.id} for key, handle in new]
                connection.execute(seen.insert(), rows)
        return {handle for _, handle in chosen}


def give_back(connection: sa.Connection, run_id: str, handles: Collection[str] | None = None) -> None:
    """All of a run's items, or some, are new again."""
    ours = seen.delete().where(seen.c.run_id == run_id)
    for statement in [ours] if handles is None else [ours.where(seen.c.handle.in_(b)) for b in _batches(handles)]:
        connection.execute(statement)


def claimed_by(connection: sa.Connection, run_id: str) -> set[str]:
    """The handles of the items that a run holds, or has delivered."""
    return set(connection.scalars(sa.select(seen.c.handle).where(seen.c.run_id == run_id)))


def keep_only(connection: sa.Connection, run_id: str, handles: Collection[str]) -> None:
    give_back(connection, run_id, claimed_by(connection, run_id).difference(handles))
