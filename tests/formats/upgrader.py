"""Runs `cronograph runs list` in forked processes, so that Python starts once for a whole series of upgrades.

Each line of input is `together`, or the text of the SQL statement at which the process is to get SIGKILL. Each line of
output has their exit codes.
"""

import multiprocessing
import os
import signal
import sys

import alembic.command  # noqa: F401 - imported once, before the forks
import sqlalchemy as sa

from runner.cli import cronograph
from runner.cli.commands import runs  # noqa: F401

FORK = multiprocessing.get_context("fork")


def upgrade(after_statement):
    @sa.event.listens_for(sa.Engine, "after_cursor_execute")
    def watch(connection, cursor, statement, *_):
        if connection.dialect.name == "sqlite":  # as in a large ledger, pages reach the disk before the commit
            cursor.connection.execute("PRAGMA cache_size = 1")
        after_statement(" ".join(statement.split()))

    with open(os.devnull, "w") as sys.stdout:  # noqa: PTH123
        cronograph(["runs", "list"])


def killed_at(text):
    return [lambda statement: text in statement and os.kill(os.getpid(), signal.SIGKILL)]


def together():
    """Both have read the old version before either takes the lock."""
    both, met = FORK.Barrier(2, timeout=60), []
    return [lambda statement: "version_num" in statement and not met and met.append(both.wait())] * 2


if __name__ == "__main__":
    while line := sys.stdin.readline().strip():
        watchers = together() if line == "together" else killed_at(line)
        processes = [FORK.Process(target=upgrade, args=[watcher]) for watcher in watchers]
        for process in processes:
            process.start()
        print(*(process.join() or process.exitcode for process in processes), flush=True)
