"""What the engine is handed to do a run. Tests, evals and replays hand it stand-ins for some of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from runner.core.deadline import Deadline
from runner.inference import encoder
from runner.inference.hub import HubModel, OnProgress
from runner.kinds.source import Source
from runner.ledger.approvals import ApprovalStore
from runner.ledger.journal import StepJournal
from runner.ledger.memory import MemoryStore
from runner.ledger.memory_reader import MemoryReader
from runner.ledger.meter import CallMeter
from runner.ledger.replies import ReplyStore
from runner.ledger.requests import RequestStore
from runner.ledger.seen import SeenSet
from runner.ledger.stories import StoryStore
from runner.ledger.windows import WindowStore
from runner.records.identity import Offer
from runner.records.progress import Progress
from runner.records.reading import Reading
from runner.records.steps import Recalled, Remembrance
from runner.records.stories import Past, Sighting
from runner.records.windows import Window


class NoPast:
    """The memory, the seen set, the windows and the stories of a run that has no past and leaves none."""

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return []

    def reader(self, like: Remembrance, key: str) -> MemoryReader | None:
        return None

    def store(self, entry: Remembrance, key: str) -> None:
        pass

    def claim(self, listings: Sequence[Sequence[Offer]], limit: int) -> set[str]:
        return {offer.handle for listing in listings for offer in [one for one in listing if one.wanted][:limit]}

    def last_good_slot(self) -> datetime | None:
        return None

    def windows(self, node: str) -> dict[str, Window]:
        return {}

    def save_windows(self, node: str, read: Mapping[str, Window], unread: Mapping[str, Window]) -> None:
        pass

    def past(self, node: str) -> Past:
        return Past()

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        return True


class Sources(Protocol):
    def __call__(
        self,
        node: str,
        sources: Sequence[Source],
        *,
        folder: Path,
        since: datetime | None,
        deadline: Deadline,
        slot: datetime,
    ) -> list[Reading]: ...


@dataclass(frozen=True)
class Services:
    journal: StepJournal
    meter: CallMeter
    seen: SeenSet | NoPast
    windows: WindowStore | NoPast
    stories: StoryStore | NoPast
    approvals: ApprovalStore
    memory: MemoryStore | NoPast
    requests: RequestStore
    sources: Sources
    progress: Progress
    replies: ReplyStore | None = None
    """None if the run keeps none."""
    load_model: Callable[[HubModel, OnProgress, Deadline], encoder.Encoder] = encoder.load
