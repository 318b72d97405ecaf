"""The memory, the seen set, the windows and the stories of a run that has no past and leaves none."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from runner.records.identity import Offer
from runner.records.steps import Recalled, Remembrance
from runner.records.stories import Past, Sighting
from runner.records.windows import Window


class NoPast:
    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return []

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
