"""The seen set, stories and memory of a recording. They are as its run had them, and are never written."""

from dataclasses import replace
from datetime import datetime

from runner.engine.services import NoPast
from runner.ledger.memory import MemoryStore
from runner.ledger.memory_reader import MemoryReader
from runner.records.steps import Recalled, Remembrance
from runner.records.stories import Past
from runner.replay.recording import ANY_OTHER_NODE, Recording


class RecordedPast(NoPast):
    def __init__(self, recording: Recording, memory: MemoryStore) -> None:
        """`memory` is on a ledger that holds the recording's entries and no others."""
        self._recording, self._memory = recording, memory
        self.claimed: set[str] = set()

    def last_good_slot(self) -> datetime | None:
        return self._recording.last_good_slot

    def past(self, node: str) -> Past:
        known = self._recording.stories
        return known.get(node, known[ANY_OTHER_NODE]).as_past(self.claimed)

    def reader(self, like: Remembrance, key: str) -> MemoryReader:
        return replace(self._memory.reader(like, key), before=self._recording.started)

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return self._memory.recall(like, key)
