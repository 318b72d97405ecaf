"""Cronograph's speed beside its peers: `make bench`, or `python -m benchmarks.speed [PART...]`. Linux only.

docs/speed.md has the method and the current figures. Exits 1 if a target is missed.
"""

import importlib
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.measuring import isolate

# A child's peak memory is never below this process's, so those that import Cronograph here come last.
PARTS = ("linting", "families", "starting", "fan_out", "daemon", "ledger")


def main(chosen):
    if unknown := set(chosen) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()!r}. The parts are: {', '.join(PARTS)}.")
    print("| Work | Cronograph | Against | Result | At most | |\n|---|---|---|---|---|---|")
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
