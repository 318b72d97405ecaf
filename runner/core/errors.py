"""Errors that a user is meant to read. The command line prints them without a traceback."""

from collections.abc import Iterable
from typing import Literal

ErrorKind = Literal[
    "budget",
    "cancelled",
    "exhausted",
    "expired",
    "http",
    "input",
    "internal",
    "memory",
    "model",
    "policy",
    "python",
    "script",
    "secret",
    "source",
    "template",
    "timeout",
    "tool",
]


class CronographError(Exception):
    """Says what went wrong, and in `hint` how to mend it."""

    exit_code = 1

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class Refused(CronographError):
    """Wrong usage, or an input that cannot be accepted."""

    exit_code = 2


class RunError(CronographError):
    """Fails a node, and the run with it unless the node retries or skips."""

    def __init__(
        self, kind: ErrorKind, message: str, hint: str = "", *, transient: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(message, hint)
        self.kind: ErrorKind = kind
        self.transient = transient
        self.retry_after = retry_after
        self.node: str | None = None
        self.counted: int | None = None
        """Set if whoever raised it counts the retries: the failures to wait for before the next try."""


def install_hint(extra: str) -> str:
    from runner.core.installation import command_to_add

    return f"To add it, run: {command_to_add(extra)}"


def suggest(name: str, known: Iterable[str], what: str = "names") -> str:
    """A hint for a name that is not among the known ones."""
    import difflib

    names = sorted(known)
    in_path = [part for part in name.removesuffix(".yaml").removesuffix(".yml").split("/") if part in names]
    if near := (in_path if name not in names else []) or difflib.get_close_matches(name, names, n=1):
        return f"Did you mean {near[0]!r}?"
    if not names:
        return f"There are no {what}."
    return f"Known {what}: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
