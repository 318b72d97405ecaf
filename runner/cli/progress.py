"""Shows a run's progress on standard error: live in a terminal, and only a model's download in a log."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from runner.cli.output import tell
from runner.records.progress import Progress

if TYPE_CHECKING:
    import rich.progress


class Logged(Progress):
    def __init__(self) -> None:
        self._told: set[tuple[str, int]] = set()

    def transfer(self, label: str, done: int, total: int | None) -> None:
        percent = done * 10 // total * 10 if total else 0
        if (label, percent) not in self._told:
            self._told.add((label, percent))
            tell(f"{label}: {percent}% of {total / 1e6:,.0f} MB" if total else label)


class Live(Progress):
    def __init__(self, display: "rich.progress.Progress") -> None:
        self._display = display
        self._lines: dict[str, rich.progress.TaskID] = {}
        self._active: dict[str, str] = {}
        self._counts: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def started(self, key: str, node: str) -> None:
        with self._lock:
            self._active[key] = node
            self._count(node, 0, 1)

    def finished(self, key: str) -> None:
        with self._lock:
            self._count(self._active.pop(key), 1, 0)

    def transfer(self, label: str, done: int, total: int | None) -> None:
        with self._lock:
            self._show(label, done, total, f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if total else "")

    def _count(self, node: str, finished: int, started: int) -> None:
        done, begun = self._counts.get(node, (0, 0))
        done, begun = self._counts[node] = (done + finished, begun + started)
        self._show(node, done, None if done == 0 else begun, f"{done} of {begun}" if begun > 1 else "")

    def _show(self, label: str, done: int, total: int | None, detail: str) -> None:
        if label not in self._lines:
            self._lines[label] = self._display.add_task(label, total=None, detail="")
        self._display.update(self._lines[label], completed=done, total=total, detail=detail, visible=done != total)


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Logged()
        return
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[detail]}"),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, refresh_per_second=4
    ) as display:
        yield Live(display)
