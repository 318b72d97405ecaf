"""How a run's CPU time grows from 100 to 1,000 nodes in parallel. `benchmarks/scaling.py` has other shapes."""

from benchmarks.scaling import measure, parallel
from benchmarks.speed.measuring import ratio

ROUNDS = 7


def figures(scratch):
    rounds = [[measure(parallel, size)[0] for size in (1000, 100)] for _ in range(ROUNDS + 1)][1:]
    many, few = zip(*rounds, strict=True)
    yield ratio("CPU time of 1,000 nodes in parallel", many, "100", few, 11)
