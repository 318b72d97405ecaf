"""What all the targets of answers and alerts share, and what each is handed."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from runner.core.errors import CronographError
from runner.kinds.fields import NAME, TEXT, WORDS, choice, declare, one_or_more
from runner.kinds.variants import Keyed, one_of

TARGET = one_of("targets")
SEND_SECONDS = 30.0
"""Limit: One request to a target, or one part of a message, may take {:time}. After that it is tried again later."""


class Message(NamedTuple):
    """What a target is given to send."""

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
    """The error that a target raises when it could not send a message.

    Pass `permanent=True` if trying again is unlikely to help. Keep the target's URL out of the text, since it may be a
    secret.
    """

    def __init__(self, message: str, hint: str = "", *, permanent: bool = False, retry_after: float = 0) -> None:
        super().__init__(message, hint)
        self.permanent = permanent
        """Whether the target refused it in a way that waiting is unlikely to mend."""
        self.retry_after = retry_after


class Target(Keyed):
    """The base of a delivery target.

    Set `key`, and declare a required field of that name. Write `send(message)`, which sends a `Message` or raises
    `Undelivered`.
    """

    takes_record: ClassVar[bool] = False
    """Whether its messages carry the run's record as their `payload`."""

    name: str | None = declare(
        WORDS, "The target's name in records. By default, that is its kind and its place in the list.", default=None
    )
    title: str | None = declare(
        TEXT,
        "The subject line. By default, it is the brief's title, or else the schedule's name and the date.",
        "template",
        default=None,
    )
    output: str | None = declare(
        NAME,
        "The output node to send in place of the answer. Nothing is sent if the run did not reach it.",
        default=None,
    )
    when: tuple[str, ...] = declare(
        one_or_more(choice("succeeded", "degraded", "empty")),
        "The run statuses that are delivered. Add `empty` to be told when there is nothing new.",
        default=["succeeded", "degraded"],
    )

    def send(self, message: Message) -> str | None:
        """May give a detail for the record. Raises Undelivered, or RunError for a secret that is not set."""
        return cast(str, self.behaviour().send(self, message))

    def check(self) -> None:
        """Raises as `send` would, for what can be seen without sending anything."""

    def address(self, written: dict[str, Any], variables: Mapping[str, Any], out: Path) -> dict[str, Any]:
        """Its fields as they are stored with a message, once the run has ended."""
        return written
