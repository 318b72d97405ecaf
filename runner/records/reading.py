"""What reading one source gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from runner.content.items import Item


@dataclass(frozen=True)
class Reading:
    """What reading one source gives: its `items`, or an `error`, and any `warnings`."""

    items: list[Item] = field(default_factory=list)
    """Newest first, undated ones last in their own order."""
    error: str | None = None
    """Why nothing could be read. It never holds the URL, which may hold a secret."""
    warnings: list[str] = field(default_factory=list)
    """What was lost from a source that could otherwise be read."""
    feeds: list["ListedFeed"] = field(default_factory=list)
    """What an OPML file gives in place of items."""


class ListedFeed(NamedTuple):
    name: str
    address: str
    reading: Reading
