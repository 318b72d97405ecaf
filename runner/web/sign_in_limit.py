"""Limits how fast the token and the feed keys can be guessed."""

import math
import threading
import time
from collections import deque

from runner.content.values import plural
from runner.core import events
from runner.core.errors import Refused

MOST_PER_ADDRESS = 10
MOST_IN_ALL = 50
WINDOW_SECONDS = 60


class TooManyAttempts(Refused):
    def __init__(self, seconds: int) -> None:
        super().__init__("Too many wrong tokens were tried.", f"Try again in {plural(seconds, 'second')}.")
        self.seconds = seconds


class Attempts:
    """The limit for all addresses together bounds the memory, and stops whoever can change address."""

    def __init__(self) -> None:
        self._wrong: deque[tuple[float, str]] = deque(maxlen=MOST_IN_ALL)
        self._lock = threading.Lock()

    def admit(self, address: str, *, right: bool) -> bool:
        """Gives `right` back. Past a limit it refuses a right one too, or the answer would still tell them apart."""
        with self._lock:
            if seconds := self._wait(address):
                raise TooManyAttempts(seconds)
            if not right:
                self._wrong.append((time.monotonic(), address))
                if seconds := self._wait(address):
                    events.warning("web.rate_limited", address=address, seconds=seconds)
        return right

    def _wait(self, address: str) -> int:
        every, own = [at for at, _ in self._wrong], [at for at, source in self._wrong if source == address]
        limits = ((every, MOST_IN_ALL), (own, MOST_PER_ADDRESS))
        ends = [times[-most] + WINDOW_SECONDS for times, most in limits if len(times) >= most]
        return max(0, math.ceil(max(ends) - time.monotonic())) if ends else 0
