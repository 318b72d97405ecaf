"""Replies that are already paid for, which answer the same requests in a replay."""

import threading
from collections import Counter

from runner.content.values import Value


class KnownReplies:
    """For one run. What it pays for is added to `by_request`, where a later run finds it."""

    def __init__(self, by_request: dict[str, list[Value]]) -> None:
        self._by_request, self._used, self._lock = by_request, Counter[str](), threading.Lock()
        self.saved_usd: list[float | None] = []
        """The price of each reply that was used again."""

    def take(self, request: str) -> Value:
        """Each serves once, so a loop that asks the same again gets the next. None if there is none left."""
        with self._lock:
            known = self._by_request.get(request, [])
            if self._used[request] >= len(known):
                return None
            self._used[request] += 1
            return known[self._used[request] - 1]

    def add(self, request: str, reply: Value) -> None:
        with self._lock:
            self._by_request.setdefault(request, []).append(reply)
            self._used[request] += 1
