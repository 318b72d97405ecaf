"""Time limits that nest, and that a cancellation cuts short."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from runner.core.errors import RunError
from runner.core.threads import in_background
from runner.core.times import spell_duration

T = TypeVar("T")
_CANCEL_POLL_SECONDS = 0.2


class Stopwatch:
    """Monotonic seconds, less those for which any thread has paused it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses, self._paused_at, self._behind = 0, 0.0, 0.0

    def read(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.monotonic()) - self._behind

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.monotonic()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._behind += time.monotonic() - self._paused_at


@dataclass(frozen=True)
class Deadline:
    """`Deadline()` never ends. `within` gives a tighter one that shares its cancellation and its stopwatch."""

    end: float = math.inf
    reason: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    def within(self, seconds: float | None, what: str) -> "Deadline":
        if seconds is None or (end := self.stopwatch.read() + seconds) >= self.end:
            return self
        return replace(self, end=end, reason=f"{what} timed out after {spell_duration(seconds)}.")

    @property
    def remaining(self) -> float:
        return max(0.0, self.end - self.stopwatch.read())

    def check(self) -> None:
        if self.cancelled.is_set():
            raise RunError("cancelled", "The run was cancelled.")
        if not self.remaining:
            raise RunError("timeout", self.reason, transient=True)

    def sleep(self, seconds: float) -> None:
        self.cancelled.wait(min(seconds, self.remaining))
        self.check()

    def call(self, work: Callable[[], T], start: Callable[[Callable[[], T]], Future[T]] = in_background) -> T:
        """Wait for `work` only until the deadline. Threads cannot be killed, so a late one is left behind."""
        self.check()
        outcome = start(work)
        self.wait(outcome)
        return outcome.result()

    def wait(self, *outcomes: Future[Any]) -> None:
        """Until one of them is done."""
        while not wait(outcomes, min(self.remaining, _CANCEL_POLL_SECONDS), FIRST_COMPLETED).done:
            self.check()
