"""Time limits that nest, and that a cancellation cuts short."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from runner.core.errors import RunError
from runner.core.threads import in_background
from runner.core.times import spell_duration

T = TypeVar("T")
_CANCEL_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Deadline:
    """`Deadline()` never ends. `within` gives a tighter one that shares its cancellation."""

    end: float = math.inf
    reason: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)

    def within(self, seconds: float | None, what: str) -> "Deadline":
        if seconds is None or time.monotonic() + seconds >= self.end:
            return self
        return Deadline(
            time.monotonic() + seconds, f"{what} timed out after {spell_duration(seconds)}.", self.cancelled
        )

    @property
    def remaining(self) -> float:
        return max(0.0, self.end - time.monotonic())

    def check(self) -> None:
        if self.cancelled.is_set():
            raise RunError("cancelled", "The run was cancelled.")
        if not self.remaining:
            raise RunError("timeout", self.reason, transient=True)

    def sleep(self, seconds: float) -> None:
        self.cancelled.wait(min(seconds, self.remaining))
        self.check()

    def call(self, work: Callable[[], T]) -> T:
        """Wait for `work` only until the deadline. Threads cannot be killed, so a late one is left behind."""
        self.check()
        outcome = in_background(work)
        self.wait(outcome)
        return outcome.result()

    def wait(self, *outcomes: Future[Any]) -> None:
        """Until one of them is done."""
        while not wait(outcomes, min(self.remaining, _CANCEL_POLL_SECONDS), FIRST_COMPLETED).done:
            self.check()
