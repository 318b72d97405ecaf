"""Readies a run that failed for another attempt. What it spent stays on its record."""

import sqlalchemy as sa

from runner.ledger import journal, runs, search_index, seen
from runner.ledger.tables import approvals, calls, checkpoints, exchanges, steps, tool_calls
from runner.records.steps import Step


def reopen(connection: sa.Connection, run: runs.RunRow, *, afresh: bool) -> None:
    """Steps that finished are kept and read back by their keys, unless it starts afresh or they are marked for redo."""
    taken = journal.read_steps(connection, run.id)
    marked = {key for step in taken for key in step.redo}
    # Items that a second fetch no longer finds would stay claimed, and count as delivered.
    refetches = any(step.fetched and step.value for step in taken if step.key in marked)
    afresh = afresh or refetches or (not marked and _failed_unmarked(run, taken))
    is_kept = {step.key: not (afresh or step.failed or step.key in marked) for step in taken}
    keep_unfinished = not (afresh or marked)  # a node that was stopped midway may get another input this time

    def change(table: sa.Table, statement: sa.Update | sa.Delete) -> None:
        keys = set(connection.scalars(sa.select(table.c.key).where(table.c.run_id == run.id)))
        if stale := [{"stale": key} for key in keys if not is_kept.get(key.partition(":")[0], keep_unfinished)]:
            connection.execute(statement.where(table.c.run_id == run.id, table.c.key == sa.bindparam("stale")), stale)

    connection.execute(checkpoints.delete().where(checkpoints.c.run_id == run.id))
    connection.execute(approvals.delete().where(approvals.c.run_id == run.id, approvals.c.decision.is_(None)))
    change(steps, steps.delete())
    change(calls, calls.update().values(reply=None))
    change(exchanges, exchanges.update().where(exchanges.c.superseded.is_(None)).values(superseded=run.attempt))
    for table in (tool_calls, approvals):  # still on the record, but no longer found by key
        change(table, table.update().values(key=f"{run.attempt}:" + table.c.key))
    search_index.remove(connection, run.id)
    if afresh:
        seen.give_back(connection, run.id)
    runs.update(connection, run.id, status="queued", attempt=run.attempt + 1, finished=None, reason=None, job=None)


def _failed_unmarked(run: runs.RunRow, taken: list[Step]) -> bool:
    """Whether a skip or an exhausted loop failed it in version 1, which did not mark what to redo."""
    if run.status != "failed" or not run.error:
        return False
    blamed = [step for step in taken if step.node == run.error["node"]]
    return any(
        step.branch_error[0] == run.error["kind"] if step.branch_error else "exhausted" in step.decisions
        for step in blamed
    )
