"""`runs list` and `cost` with a million runs stored, against a ledger that holds only their last month.

The runs are three years of 40 schedules, with two calls and a delivery each. A figure is the worst of several sets of
flags for `runs list`, or of each `--by` for `cost`.
"""

import contextlib
import sqlite3
import statistics

from benchmarks.speed import model
from benchmarks.speed.measuring import CRONOGRAPH, in_turns, ratio, run, write_repo
from benchmarks.speed.starting import TWO_AGENTS

RUNS, MONTHS, SCHEDULES = 1_000_000, 36, 40
APART = MONTHS * 30 * 86400 * 10**6 // RUNS  # microseconds
SCHEDULE = {"workflow": "two", "every": "1h", "labels": {"team": "data"}, "deliver": [{"file": "brief.md"}]}
COMMANDS = {
    "`runs list`": ["", "--json", "--schedule s7", "--status failed", "--status failed --status succeeded"],
    "`cost`, one month": [
        f"--since 30d --by {by}" for by in ("schedule", "workflow", "model", "node", "commit", "day", "label:team")
    ],
}


def figures(scratch):
    with model.serving():
        whole, month = filled(scratch / "whole", RUNS), filled(scratch / "month", RUNS // MONTHS)
    for work, variants in COMMANDS.items():
        command, expected = (["runs", "list"], "two") if "runs" in work else (["cost"], "Total")
        rows = []
        for flags in variants:
            large, small = in_turns(
                *((repo, [CRONOGRAPH, *command, *flags.split()], expected) for repo in (whole, month))
            )
            title = f"{work}, of a million runs (worst: `{flags or 'no flags'}`)"
            rows.append(ratio(title, large.seconds, "the month alone", small.seconds, 2))
        yield max(rows, key=lambda row: statistics.median(row.results))


def filled(folder, count):
    """With copies of one real run, its calls and its delivery, going back from now. One in 25 has failed."""
    write_repo(folder, {"workflows/two.yaml": TWO_AGENTS, "schedules/s0.yaml": SCHEDULE})
    run(folder, [CRONOGRAPH, "schedules", "trigger", "s0"], "2 model calls")
    # Real ids are random, so a month's rows lie all over their index.
    run_id, schedule = "printf('%012x', n * 2654435761 * 31 % 281474976710656)", f"'s' || (n % {SCHEDULES})"
    back = {name: f"{name} - n * {APART}" for name in ("created", "started", "finished", "at")}
    changed = back | {"run_id": run_id, "schedule": schedule}
    tables = {
        "runs": {"id": run_id, "due": back["created"], "status": "iif(n % 25, status, 'failed')"},
        "calls": {"id": "NULL"},
        "outbox": {"id": "NULL", "key": "n", "message": "NULL"},
    }
    with contextlib.closing(sqlite3.connect(folder / ".cronograph/ledger.db")) as ledger:
        ledger.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-1000000")
        for table, own in tables.items():
            names = [name for _, name, *_ in ledger.execute(f"PRAGMA table_info({table})")]
            values = ", ".join((changed | own).get(name, f'"{name}"') for name in names)
            ledger.executescript(
                f"CREATE TEMP TABLE first AS SELECT * FROM {table};"
                f"WITH RECURSIVE copies(n) AS (SELECT {count - 1} UNION ALL SELECT n - 1 FROM copies WHERE n > 1)"
                f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN first; DROP TABLE first"
            )
        assert ledger.execute("SELECT count(*) FROM runs").fetchone() == (count,)
    return folder
