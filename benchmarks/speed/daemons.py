"""Starts and watches a real daemon on SQLite, with its default settings."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.speed.measuring import CRONOGRAPH, write_repo
from benchmarks.speed.starting import TWO_AGENTS


class Daemon:
    def __init__(self, repo, program=(CRONOGRAPH,)):
        began, self.events = time.perf_counter(), Counter()
        self.process = subprocess.Popen([*program, "daemon"], cwd=repo, stderr=subprocess.PIPE, text=True)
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


def write_schedules(folder, timings):
    schedule = {"workflow": "two", "budget": {"run": 1, "month": 100}, "deliver": [{"file": "{{ run.id }}.md"}]}
    files = {f"schedules/s{number}.yaml": schedule | timing for number, timing in enumerate(timings)}
    return write_repo(folder, files | {"workflows/two.yaml": TWO_AGENTS})


def started(folder, timings):
    return contextlib.closing(Daemon(write_schedules(folder, timings)))


def daily(count):
    """Each at a time of its own, none within the next two hours."""
    hour = datetime.now(UTC).hour + 3
    return [
        {"cron": f"{n % 60} {(hour + n // 60 % 20) % 24} * * {n // 1200 % 7}", "timezone": "UTC"} for n in range(count)
    ]
