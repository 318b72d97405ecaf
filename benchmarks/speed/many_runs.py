"""A daemon's resident memory over 5,000 runs, of which the first 1,000 warm it up.

Twenty schedules fire each second. A run has two agents, a budget and a delivery, on SQLite. That keeps a core busy for
minutes, so all samples are from one daemon. Memory is read every 100 runs. One figure compares the last five readings
with the first five after the warm-up. The other gives the growth in each stretch of 500 runs.
"""

from itertools import pairwise

from benchmarks.speed import model
from benchmarks.speed.daemons import started
from benchmarks.speed.measuring import SAMPLES, amount, ratio

WARM, RUNS, STEP = 1000, 5000, 100


def figures(scratch):
    megabytes = []
    with model.serving(), started(scratch, [{"every": "1s"}] * 20) as daemon:
        for count in range(WARM, RUNS + 1, STEP):
            daemon.wait_for("run.finished", count)
            megabytes.append(daemon.megabytes())
    early, late = megabytes[:SAMPLES], megabytes[-SAMPLES:]
    yield ratio(f"A daemon's memory near {RUNS:,} runs", late, f"just after {WARM:,}", early, 1.02, " MB")
    growth = [after - before for before, after in pairwise(megabytes[::SAMPLES])]
    yield amount(f"Its growth in each {SAMPLES * STEP} runs", growth, " MB")
