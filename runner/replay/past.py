"""The seen set, stories and memory as a replay has them: as the old run did, and never written."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from runner.engine.services import NoPast
from runner.ledger import memory, runs, stories, tables
from runner.ledger.database import Database
from runner.ledger.memory_reader import MemoryReader
from runner.records.identity import Offer
from runner.records.steps import Recalled, Remembrance
from runner.records.stories import Past


class PastOfRun(NoPast):
    def __init__(self, database: Database, old: runs.RunRow) -> None:
        self._database, self._old = database, old
        self.claimed: set[str] = set()
        """The handles of the items that `new_only` fetches gave the replay."""

    def last_good_slot(self) -> datetime | None:
        with self._database.read() as connection:
            return runs.last_good_slot(connection, self._old)

    def claim(self, listings: Sequence[Sequence[Offer]], limit: int) -> set[str]:
        handles = super().claim(listings, limit)
        self.claimed |= handles
        return handles

    def past(self, node: str) -> Past:
        with self._database.read() as connection:
            past = stories.past_of(connection, self._old, node, tables.runs.c.started < self._old.started)
        return replace(past, claimed=self.claimed)

    def reader(self, like: Remembrance, key: str) -> MemoryReader:
        return replace(memory.MemoryStore(self._database, self._old).reader(like, key), before=self._old.started)

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        entries = memory.MemoryStore(self._database, self._old).recall(like, key)
        return [entry for entry in entries if entry.at < self._old.started]
