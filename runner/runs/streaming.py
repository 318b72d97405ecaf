"""A run's events as they happen, for `Workflow.stream` and `run --stream`."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from typing import Any

from runner.core.threads import in_background
from runner.records.progress import Progress
from runner.records.run import RunRecord
from runner.runs.execute import Options

Event = dict[str, Any]
"""What a run tells as it goes.

- `node_started`: The node named in `node` has started. This comes for each task and for each lap of a loop.
- `token`: The model of `node` wrote `text`. The number `call` tells apart parallel replies, and the tries of one call.
- `node_finished`: The node named in `node` has ended, whether it succeeded or failed.
- `run_finished`: The run is over, and `record` is its run record. This is the last event.
"""


class Events(Progress):
    """`emit` is called by one thread at a time. An event holds no node's value, which a guard may have yet to see."""

    def __init__(self, emit: Callable[[Event], None], *, tokens: bool = True, rest: Progress | None = None) -> None:
        self.wants_tokens, self._emit, self._rest = tokens, emit, rest or Progress()
        self._nodes: dict[str, str] = {}
        self._calls: dict[object, int] = {}
        self._lock = threading.Lock()

    def started(self, key: str, node: str) -> None:
        with self._lock:
            self._nodes[key] = node
            self._emit({"event": "node_started", "node": node})

    def finished(self, key: str) -> None:
        with self._lock:
            self._emit({"event": "node_finished", "node": self._nodes.pop(key)})

    def token(self, node: str, call: object, text: str) -> None:
        with self._lock:
            if node in self._nodes.values():  # a call that timed out may go on after its node
                number = self._calls.setdefault(call, len(self._calls) + 1)
                self._emit({"event": "token", "node": node, "call": number, "text": text})

    def transfer(self, label: str, done: int, total: int | None) -> None:
        self._rest.transfer(label, done, total)


def events_of(start: Callable[[Options], RunRecord]) -> Iterator[Event]:
    """Closing the iterator early cancels the run."""
    waiting: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
    options = Options(progress=Events(waiting.put))
    ending = in_background(lambda: start(options))
    ending.add_done_callback(lambda _: waiting.put(None))
    try:
        yield from iter(waiting.get, None)
    finally:
        if not ending.done():
            options.cancelled.set()
            wait([ending])
    yield {"event": "run_finished", "record": ending.result()}
