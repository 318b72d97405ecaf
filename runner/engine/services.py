"""What the engine is handed to do a run. It knows nothing of the database or the queue behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.kinds.source import Source
from runner.records.budgets import Limit
from runner.records.identity import Offer
from runner.records.progress import Progress
from runner.records.reading import Reading
from runner.records.run import Call, ToolCall
from runner.records.steps import Answer, Recalled, Remembrance, Step
from runner.records.stories import Past, Sighting
from runner.records.windows import Window


class Journal(Protocol):
    def steps(self) -> list[Step]: ...

    def save_step(self, step: Step) -> None: ...

    def save_inputs(self, inputs: dict[str, Value]) -> None: ...

    def tool_calls(self) -> list[ToolCall]: ...

    def tool_call(self, key: str) -> ToolCall | None: ...

    def save_tool_call(self, key: str, call: ToolCall) -> None: ...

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
    def claim(self, listings: Sequence[Sequence[Offer]], limit: int) -> set[str]:
        """From each source take the first `limit` items that are wanted and new, and give their handles."""


class Windows(Protocol):
    def last_good_slot(self) -> datetime | None: ...

    def windows(self, node: str) -> dict[str, Window]: ...

    def save_windows(self, node: str, read: Mapping[str, Window], unread: Mapping[str, Window]) -> None:
        """Those that were read move on if this run delivers. The others stay where they are."""


class Stories(Protocol):
    def past(self, node: str) -> Past: ...

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        """Refuses if another run has recorded its stories since `past` was read."""


class Approvals(Protocol):
    def answer(self, key: str) -> Answer | None: ...

    def ask(self, key: str, node: str, question: dict[str, Value], seconds: int) -> None:
        """Asking again changes neither when it was asked nor when it expires."""

    def withdraw(self, scope: str) -> None:
        """Take back what is still unanswered under a mount that has failed."""


class Memory(Protocol):
    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        """The entries in the same place, oldest first, without the one that this step stored itself."""

    def store(self, entry: Remembrance, key: str) -> None:
        """Once for each key. Raises RunError."""


class Sources(Protocol):
    def __call__(
        self, node: str, sources: Sequence[Source], *, folder: Path, since: datetime | None, deadline: Deadline
    ) -> list[Reading]: ...


@dataclass(frozen=True)
class Services:
    journal: Journal
    meter: Meter
    seen: Seen
    windows: Windows
    stories: Stories
    approvals: Approvals
    memory: Memory
    sources: Sources
    progress: Progress
