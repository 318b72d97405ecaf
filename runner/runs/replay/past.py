"""The seen set, stories and memory as a replay has them: as the old run did, and never written."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from runner.base.steps import Recalled, Remembrance
from runner.base.stories import Past, Sighting
from runner.ledger import memory, runs, stories, tables
from runner.ledger.database import Database


class Then:
    def __init__(self, database: Database, old: runs.RunRow) -> None:
        self._database, self._old = database, old
        self.claimed: set[str] = set()
        """The handles of the items that `new_only` fetches gave the replay."""

    def last_good_slot(self) -> datetime | None:
        with self._database.read() as connection:
            return runs.last_good_slot(connection, self._old)

    def claim(self, offers: Sequence[Sequence[tuple[str, str]]], limit: int) -> set[str]:
        handles = {handle for offer in offers for _, handle in offer[:limit]}
        self.claimed |= handles
        return handles

    def past(self, node: str) -> Past:
        with self._database.read() as connection:
            past = stories.past_of(connection, self._old, node, tables.runs.c.started < self._old.started)
        return replace(past, claimed=self.claimed)

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        return True

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        entries = memory.MemoryStore(self._database, self._old).recall(like, key)
        return [entry for entry in entries if entry.at < self._old.started]

    def store(self, entry: Remembrance, key: str) -> None:
        pass
