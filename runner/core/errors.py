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
"""Why a node or a run failed.

- `budget`: A budget does not cover the next call.
- `cancelled`: The run was cancelled.
- `exhausted`: A loop used up its attempts or rounds.
- `expired`: No one answered an approval in time.
- `http`: The request of an `http` node failed.
- `input`: A node or a mounted workflow was given a value that it cannot take.
- `internal`: Cronograph itself, or a plugin, failed.
- `memory`: A memory could not be read or written.
- `model`: A model could not be reached, refused the call, or gave a reply that cannot be used.
- `policy`: The repo's `policy` does not allow a model or a host.
- `python`: The repo's Python code failed.
- `script`: The scripted replies of a test, or of `--script`, did not fit the run.
- `secret`: A `${NAME}` is not set.
- `source`: A `fetch` could not read its sources.
- `template`: A template or an expression failed.
- `timeout`: A node or the run took too long.
- `tool`: A tool could not be set up or used.
"""


class CronographError(Exception):
    """An error for a person to read. `message` says what went wrong, and `hint` how to mend it."""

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
    """Raise this to fail a node. `kind` is one of the run record's kinds of error.

    With `transient=True` the node is tried again, as its `retries` allow.
    """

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
