"""How long after its slot a run starts.

Five schedules fire each second. A run has two agents, a budget and a delivery. Each sample is a new daemon, whose first
five seconds are shown apart.
"""

import contextlib
import sqlite3
import statistics

from benchmarks.speed import model
from benchmarks.speed.daemons import started
from benchmarks.speed.measuring import SAMPLES, amount

FIRST, LATER = 25, 300  # the first runs load the model's client, and those behind them wait


def figures(scratch):
    with model.serving():
        daemons = [delays(scratch / str(number)) for number in range(SAMPLES)]
    later = [seconds[FIRST:] for seconds in daemons]
    yield amount("Slot to start at five runs a second, median", list(map(statistics.median, later)), " s", 0.5)
    yield amount("The 99th percentile", [statistics.quantiles(seconds, n=100)[-1] for seconds in later], " s", 0.5)
    yield amount("The latest in a new daemon's first five seconds", [max(seconds[:FIRST]) for seconds in daemons], " s")


def delays(folder):
    with started(folder, [{"every": "1s", "overlap": "queue"}] * 5) as daemon:
        daemon.wait_for("run.finished", FIRST + LATER)
    with contextlib.closing(sqlite3.connect(folder / ".cronograph/ledger.db")) as ledger:
        return [row[0] for row in ledger.execute("SELECT (started - due) / 1e6 FROM runs WHERE started ORDER BY due")]
