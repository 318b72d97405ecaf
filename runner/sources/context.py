"""What a source may use while it reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.core.times import now
from runner.records.run import RunRecord
from runner.sources.runs.spec import RunFilter


@dataclass(frozen=True)
class History:
    """Where the commits of the repo's own files are. A daemon's checkout has no `.git` of its own."""

    repository: Path
    prefix: str
    """The repo root's folder inside the repository: empty, or ending in a slash."""
    commit: str


@dataclass(frozen=True)
class Surroundings:
    root: Path
    """No path may leave this folder."""
    cache: Path
    history: History | None
    allowed_hosts: Sequence[str] | None
    """The `policy.hosts` globs, or None for any host."""
    past_runs: Callable[[RunFilter, datetime | None, int], list[RunRecord]]
    """Given a filter, the earliest time and the most to return; newest first."""


@dataclass(frozen=True)
class Context:
    """What one `fetch` gives each of its sources."""

    folder: Path
    """Paths are relative to this."""
    since: datetime | None
    """A source may leave out what is older."""
    deadline: Deadline
    surroundings: Surroundings
    private_hosts: Sequence[str] | None = None
    """Where a reply named the addresses: globs of the only hosts that need not be public."""
    slot: datetime = field(default_factory=now)
    """The run's time, in the run's zone."""


class Unreadable(RunError):
    """Why a source gave nothing, as a lower-case clause. It never quotes the address, which may hold a secret."""

    def __init__(self, reason: str) -> None:
        super().__init__("source", reason)
