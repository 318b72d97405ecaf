"""Readies a run that failed for another attempt. What it spent stays on its record."""

import sqlalchemy as sa

from runner.ledger import journal, runs, seen
from runner.ledger.tables import approvals, calls, checkpoints, steps, tool_calls


def reopen(connection: sa.Connection, run: runs.RunRow, *, afresh: bool) -> None:
    """Steps that finished are kept, and read back by their keys, unless it starts afresh."""
    taken = journal.read_steps(connection, run.id)
    # A branch that ended quietly on a failure would only end the same way again.
    afresh = afresh or any(step.trouble or (step.failed and "exhausted" in step.decisions) for step in taken)
    again = [step.key for step in taken if step.failed]

    def redone(table: sa.Table, separator: str) -> sa.ColumnElement[bool]:
        own = [
            table.c.key.startswith(key + separator, autoescape=True) if separator else table.c.key == key
            for key in again
        ]
        return sa.and_(table.c.run_id == run.id, sa.true() if afresh else sa.or_(sa.false(), *own))

    connection.execute(checkpoints.delete().where(checkpoints.c.run_id == run.id))
    connection.execute(steps.delete().where(redone(steps, "")))
    connection.execute(calls.update().where(redone(calls, ":")).values(reply=None))
    connection.execute(approvals.delete().where(approvals.c.run_id == run.id, approvals.c.decision.is_(None)))
    for table, separator in ((tool_calls, ":"), (approvals, "")):  # still on the record, but no longer found by key
        connection.execute(table.update().where(redone(table, separator)).values(key=f"{run.attempt}:" + table.c.key))
    if afresh:
        seen.give_back(connection, run.id)
    runs.update(connection, run.id, status="queued", attempt=run.attempt + 1, finished=None, reason=None, job=None)
