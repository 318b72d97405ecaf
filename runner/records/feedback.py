"""What readers said of stories, as `--json` prints it."""

from dataclasses import dataclass
from typing import Literal

Opinion = Literal["useful", "wrong"]
OPINIONS: tuple[Opinion, ...] = ("useful", "wrong")
Grouping = Literal["schedule", "source", "commit"]
GROUPINGS: tuple[Grouping, ...] = ("schedule", "source", "commit")


@dataclass(frozen=True)
class Mark:
    id: str
    """The story's, which its other mark shares."""
    mark: Opinion
    at: str
    notes: list[str]
    title: str
    url: str | None
    source: str
    text: str
    """The story as it was delivered, in Markdown."""
    run: str
    workflow: str
    schedule: str
    commit: str | None
