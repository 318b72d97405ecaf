"""Times whole processes, in turns, so that a busy moment slows each of them alike."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(__file__).with_name("programs")
CRONOGRAPH = Path(sys.executable).with_name("cronograph")
SAMPLES = 5  # the fewest behind any figure


def spread(samples, unit=""):
    """The median, and the lowest to the highest."""
    return f"{statistics.median(samples):.3g}{unit} ({min(samples):.3g} to {max(samples):.3g})"


class Figure(NamedTuple):
    work: str
    ours: str
    against: str
    results: Sequence[float]
    most: float | None = None
    unit: str = ""

    @property
    def missed(self):
        return self.most is not None and statistics.median(self.results) > self.most

    def __str__(self):
        assert len(self.results) >= SAMPLES, self.work
        most = "" if self.most is None else f"{self.most}{self.unit}"
        result, count = spread(self.results, self.unit), str(len(self.results))
        return f"| {' | '.join((self.work, self.ours, self.against, result, count, most, 'MISSED' * self.missed))} |"


def ratio(work, ours, rival, theirs, most=None, unit=" s"):
    """Each round gives a ratio of its own."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return Figure(work, spread(ours, unit), f"{rival}: {spread(theirs, unit)}", ratios, most)


def amount(work, samples, unit, most=None):
    return Figure(work, "", "", samples, most, unit)


class Usage(NamedTuple):
    """A sample of each for every round."""

    seconds: Sequence[float]
    megabytes: Sequence[float]


def isolate(scratch):
    """From the user's own settings. Every program gets compiled bytecode, as an installed one has."""
    for name in list(os.environ):
        if name.startswith(("CRONOGRAPH_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "GIT_", "PYTHONDONTWRITE")):
            del os.environ[name]
    os.environ |= {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "NO_PROXY": "127.0.0.1"}
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Benchmark", f"GIT_{role}_EMAIL": "benchmark@example.com"}


def run(folder, arguments, expected=""):
    """It must succeed and say what is expected, since a failure is often quick."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(arguments, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        if process.returncode or expected not in log.read():
            log.seek(0)
            sys.exit(f"{arguments[:3]} exited {process.returncode}, and was to say {expected!r}:\n{log.read()[-2000:]}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def in_turns(*commands, rounds=SAMPLES):
    """Each command's usage, after a round that fills the caches."""
    samples = [[run(*command) for command in commands] for _ in range(rounds + 1)][1:]
    return [Usage(*zip(*taken, strict=True)) for taken in zip(*samples, strict=True)]


def write_repo(folder, files):
    """Whatever is not text is written as JSON, which is YAML too. The files are committed."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    for command in (["init"], ["add", "--all"], ["-c", "gc.auto=0", "commit", "--no-gpg-sign", "-m", "Start"]):
        run(folder, ["git", *command])
    return folder
