"""What a `rank` leaves for later runs, and what it learns from earlier ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Report(NamedTuple):
    """One item of a story, as far as merging looks at it."""

    source: str
    url: str | None
    title: str
    published: str | None


class Sighting(NamedTuple):
    """One story in one run."""

    breadth: int
    reports: Sequence[Report]
    kept_as: str | None
    """The `item_handle` of the item that stood for it, if it made the cut."""


@dataclass(frozen=True)
class Past:
    runs: Sequence[Sequence[Sighting]] = ()
    """What this node met in the last few good runs, the latest run first."""
    told: Sequence[Sighting] = ()
    """The recent stories that made the cut, and that were delivered or still may be."""
    claimed: Collection[str] = ()
    """The handles of this run's items that a `new_only` fetch gave."""
    mark: int = 0
    """Changes whenever another run of the series records its stories."""
    standings: Mapping[str, str] = field(default_factory=dict)
    """What a test gives in place of all that: by a story's title, its trend or `told`."""
