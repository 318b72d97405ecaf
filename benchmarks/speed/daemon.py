"""A real daemon on SQLite, with its default settings: many schedules, how late a run starts, and many runs."""

import contextlib
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.speed import model
from benchmarks.speed.measuring import CRONOGRAPH, Figure, amount, ratio, write_repo
from benchmarks.speed.starting import TWO_AGENTS

IDLE_SECONDS = 60


class Daemon:
    def __init__(self, repo):
        began, self.events = time.perf_counter(), Counter()
        self.process = subprocess.Popen([CRONOGRAPH, "daemon"], cwd=repo, stderr=subprocess.PIPE, text=True)
        self.fault = None
        threading.Thread(target=self._read_log, daemon=True).start()
        self.wait_for("daemon.started", 1)
        self.start_seconds = time.perf_counter() - began

    def _read_log(self):
        for event in map(json.loads, self.process.stderr):
            self.events[event["event"]] += 1
            if event["level"] == "error":
                self.fault = event

    def wait_for(self, event, count):
        while self.events[event] < count:
            if self.fault or self.process.poll() is not None:
                self.close()
                sys.exit(f"The daemon failed: {self.fault}")
            time.sleep(0.02)

    def _status(self):
        return Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()

    def cpu_seconds(self):
        """Its children's too, such as git's."""
        return sum(map(int, self._status()[11:15])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        return int(self._status()[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def close(self):
        self.process.terminate()
        self.process.wait()


def started(folder, timings):
    schedule = {"workflow": "two", "budget": {"run": 1, "month": 100}, "deliver": [{"file": "{{ run.id }}.md"}]}
    files = {f"schedules/s{number}.yaml": schedule | timing for number, timing in enumerate(timings)}
    return contextlib.closing(Daemon(write_repo(folder, files | {"workflows/two.yaml": TWO_AGENTS})))


def daily(count):
    """Each at a time of its own, none within the next two hours."""
    hour = datetime.now(UTC).hour + 3
    return [
        {"cron": f"{n % 60} {(hour + n // 60 % 20) % 24} * * {n // 1200 % 7}", "timezone": "UTC"} for n in range(count)
    ]


def figures(scratch):
    with model.serving():
        yield from many_schedules(scratch)
        yield from lateness(scratch / "late")
        yield from many_runs(scratch / "runs")


def many_schedules(scratch):
    with started(scratch / "one", daily(1)):  # compiles the bytecode
        pass
    with started(scratch / "few", daily(1000)) as few:
        pass
    with started(scratch / "many", daily(10_000)) as many:
        yield ratio("A daemon's first start, 10,000 schedules", many.start_seconds, "1,000", few.start_seconds, 12)
        time.sleep(IDLE_SECONDS)  # the queue's library polls faster for its first minute
        before = many.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        yield amount("Its share of a core when idle", (many.cpu_seconds() - before) / IDLE_SECONDS * 100, "%", 1)
        yield amount("Its memory when idle", many.megabytes(), " MB", 400)


def lateness(folder):
    with started(folder, [{"every": "1s", "overlap": "queue"}] * 5) as daemon:
        daemon.wait_for("run.finished", 625)
    with contextlib.closing(sqlite3.connect(folder / ".cronograph/ledger.db")) as ledger:
        rows = ledger.execute("SELECT (started - due) / 1e6 FROM runs WHERE started ORDER BY due").fetchall()
    # The first runs load the model's client, and those behind them wait.
    first, late = [row[0] for row in rows[:25]], [row[0] for row in rows[25:]]
    yield amount("Slot to start at five runs a second, median", statistics.median(late), " s", 0.5)
    yield amount("The 99th percentile", statistics.quantiles(late, n=100)[-1], " s", 0.5)
    yield amount("The latest in a new daemon's first five seconds", max(first), " s")


def many_runs(folder):
    with started(folder, [{"every": "1s"}] * 20) as daemon:
        daemon.wait_for("run.finished", 500)
        early = daemon.megabytes()
        daemon.wait_for("run.finished", 5000)
        late = daemon.megabytes()
    yield Figure(
        "A daemon's memory after 5,000 runs", f"{late:.0f} MB", f"after 500: {early:.0f} MB", late / early, 1.1
    )
