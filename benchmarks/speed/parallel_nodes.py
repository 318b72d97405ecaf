"""How a run grows from 100 to 1,000 nodes in parallel, or tasks of a map. `scaling` has other shapes."""

from benchmarks.speed.scaling import growth, parallel, tasks

ROUNDS = 7


def figures(scratch):
    yield from growth("nodes in parallel", parallel, 11, ROUNDS)
    yield from growth("tasks of a map", tasks, 11, ROUNDS)
