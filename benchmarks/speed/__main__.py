"""Cronograph's speed beside its peers: `make bench`, or `python -m benchmarks.speed [PART...]`. Linux only.

`goals` stands for the parts in GOALS, which take about 13 minutes on two idle cores. Each part's docstring gives its
method. Times are on the wall clock unless a row says otherwise. A figure is a median, with the lowest and the highest
sample in brackets. Exits 1 if a median misses its target.
"""

import importlib
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.measuring import isolate

# A child's peak memory is never below this process's, so those that import Cronograph here come last.
PARTS = (
    "first_lint", "linting", "large_repos", "families", "starting", "fan_out", "first_start", "idling", "lateness",
    "many_runs", "ledger", "parallel_nodes", "scaling",
)  # fmt: skip
GOALS = ("first_lint", "starting", "fan_out", "first_start", "many_runs", "parallel_nodes")


def main(names):
    if unknown := set(names) - {*PARTS, "goals"}:
        sys.exit(f"There is no part {unknown.pop()!r}. The parts are: {', '.join(PARTS)}.")
    chosen = {*names, *GOALS} if "goals" in names else names
    print("| Work | Cronograph | Against | Result | Samples | At most | |\n" + "|---" * 7 + "|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        for part in (part for part in PARTS if part in (chosen or PARTS)):
            (folder := Path(scratch) / part).mkdir()
            for figure in importlib.import_module(f"benchmarks.speed.{part}").figures(folder):
                print(figure, flush=True)
                missed |= figure.missed
    return missed


sys.exit(main(sys.argv[1:]))
