"""What every kind of target is handed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.base.errors import CronographError

SEND_SECONDS = 30.0
"""The longest that one request, or one part of a message, may take."""


@dataclass(frozen=True, kw_only=True)
class Letter:
    key: str
    """The same on every attempt, so that a receiver can tell a repeat."""
    title: str
    """Plain text."""
    text: str
    """Markdown, which may hold text from feeds and models."""
    payload: dict[str, Any]
    """What a webhook is sent."""
    out: Path
    """The folder that relative files land in."""
    parts_sent: int = 0
    """How many parts of a split message earlier attempts got through."""
    part_sent: Callable[[int], None] = lambda count: None
    """To be called with the new count as soon as a part is through."""


class Undelivered(CronographError):
    """The message never holds the target's URL, which may be a secret."""

    def __init__(self, message: str, hint: str = "", *, permanent: bool = False, retry_after: float = 0) -> None:
        super().__init__(message, hint)
        self.permanent = permanent
        """Whether the target refused it in a way that waiting is unlikely to mend."""
        self.retry_after = retry_after
