"""From the command to `daemon.started`, with no ledger and no checkout, beside the release of format 1.

In that time a daemon makes its ledger, checks the commit out, lints it and sets its clock. Each schedule is a file of
its own with a budget and a delivery, and 8,400 of the 10,000 cron expressions differ. The earlier release runs on the
libraries that are installed now, and the two take turns.
"""

import shutil
import sys

from benchmarks.speed import model
from benchmarks.speed.daemons import Daemon, daily, write_schedules
from benchmarks.speed.measuring import CRONOGRAPH, ROOT, SAMPLES, ratio, run

FORMAT_1 = "72a6253"


def figures(scratch):
    ours, earlier = [CRONOGRAPH], release(scratch / "format-1", FORMAT_1)
    one, few, many = (write_schedules(scratch / str(count), daily(count)) for count in (1, 1000, 10_000))
    with model.serving():
        for program in (ours, earlier):  # compiles the bytecode
            start_seconds(one, program)
        turns = [(many, ours), (many, earlier), (few, ours)]
        rounds = [[start_seconds(*turn) for turn in turns] for _ in range(SAMPLES)]
    large, before, small = zip(*rounds, strict=True)
    yield ratio("A daemon's first start, 10,000 schedules", large, "format 1", before, 0.25)
    yield ratio("The same", large, "1,000 schedules", small, 12)


def release(folder, commit):
    """The command as it was at a commit, on the libraries that are installed now."""
    folder.mkdir()
    run(ROOT, ["git", "archive", "--output", folder / "files.tar", commit])
    run(folder, ["tar", "--extract", "--file", "files.tar"])
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-c", "from runner.cli import main; main()"]


def start_seconds(repo, program):
    daemon = Daemon(repo, program)
    daemon.close()
    shutil.rmtree(repo / ".cronograph")
    return daemon.start_seconds
