"""What the engine is handed to do a run. It knows nothing of the database or the queue behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from runner.base.budgets import Limit
from runner.base.deadline import Deadline
from runner.base.progress import Progress
from runner.base.reading import Reading
from runner.base.records import Call
from runner.base.steps import Step
from runner.base.values import Value
from runner.kinds.sources import Source


class Journal(Protocol):
    def steps(self) -> list[Step]: ...

    def save_step(self, step: Step) -> None: ...

    def checkpoint(self, scope: str) -> bytes | None: ...

    def save_checkpoint(self, scope: str, data: bytes) -> None: ...


class Meter(Protocol):
    def reply(self, key: str) -> Value:
        """The reply to a call that was already paid for, or None."""

    def reserve(
        self,
        key: str,
        *,
        node: str,
        model: str,
        workflows: Sequence[str],
        usd: float,
        limits: Sequence[Limit],
        seconds: float,
    ) -> int | None:
        """A ticket for the call, or None if it may fit once calls under way are settled. Raises OverBudget."""

    def settle(self, ticket: int, call: Call, reply: Value) -> None: ...

    def release(self, ticket: int, *, maybe_billed: bool) -> None:
        """The call gave no reply."""


class Seen(Protocol):
    def last_good_slot(self) -> datetime | None: ...

    def claim(self, offers: Sequence[Sequence[tuple[str, str]]], limit: int) -> set[str]:
        """From each source's (identity, handle) pairs take the first `limit` that are new, and give their handles."""


class Sources(Protocol):
    def __call__(
        self, node: str, sources: Sequence[Source], *, folder: Path, since: datetime | None, deadline: Deadline
    ) -> list[Reading]: ...


@dataclass(frozen=True)
class Services:
    journal: Journal
    meter: Meter
    seen: Seen
    sources: Sources
    progress: Progress
