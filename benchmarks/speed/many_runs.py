"""A daemon's resident memory as its runs add up. Nothing is timed, so the daemons work side by side."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.speed import model
from benchmarks.speed.daemons import started
from benchmarks.speed.measuring import SAMPLES, amount, ratio

COUNTS, WARM = (500, 1000, 2500, 5000), 1000


def figures(scratch):
    with model.serving(), ThreadPoolExecutor(SAMPLES) as pool:
        curves = list(pool.map(curve, (scratch / str(number) for number in range(SAMPLES))))
    after = dict(zip(COUNTS, zip(*curves, strict=True), strict=True))
    for count in COUNTS[:-1]:
        yield amount(f"A daemon's memory after {count:,} runs", after[count], " MB")
    last = COUNTS[-1]
    yield ratio(f"A daemon's memory after {last:,} runs", after[last], f"after {WARM:,}", after[WARM], 1.02, " MB")


def curve(folder):
    megabytes = []
    with started(folder, [{"every": "1s"}] * 20) as daemon:
        for count in COUNTS:
            daemon.wait_for("run.finished", count)
            megabytes.append(daemon.megabytes())
    return megabytes
