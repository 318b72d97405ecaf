"""What `since: last_run` remembers of each source."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

LISTED_LATE = timedelta(days=7)
"""How long after its date a source may first list an item."""


@dataclass(frozen=True)
class Window:
    start: str
    """Items with an earlier date are too old. Empty if none is."""
    given: Mapping[str, str] | None
    """The date of each item that was in the window, by fingerprint. None where the seen set knows them instead."""
