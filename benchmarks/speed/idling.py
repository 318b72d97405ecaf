"""What daemons with 10,000 schedules use while nothing is due. They idle side by side.

The figures are from the second minute after the last of them has started.
"""

import contextlib
import time

from benchmarks.speed import model
from benchmarks.speed.daemons import daily, started
from benchmarks.speed.measuring import SAMPLES, amount

IDLE_SECONDS = 60


def figures(scratch):
    with model.serving(), contextlib.ExitStack() as stack:
        daemons = [stack.enter_context(started(scratch / str(number), daily(10_000))) for number in range(SAMPLES)]
        time.sleep(IDLE_SECONDS)  # the queue's library polls faster for its first minute
        before = {daemon: daemon.cpu_seconds() for daemon in daemons}
        time.sleep(IDLE_SECONDS)
        shares = [(daemon.cpu_seconds() - before[daemon]) / IDLE_SECONDS * 100 for daemon in daemons]
        yield amount("An idle daemon's share of a core, 10,000 schedules", shares, "%", 1)
        yield amount("Its memory", [daemon.megabytes() for daemon in daemons], " MB", 400)
