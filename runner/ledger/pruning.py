"""Drops the bulk of old runs. Each keeps its row, answer, warnings, calls and cost."""

from datetime import datetime

import sqlalchemy as sa

from runner.ledger import feedback, journal, records, runs, search_index
from runner.ledger import tables as t
from runner.ledger.codec import NOTICE
from runner.ledger.database import lock


def prune(connection: sa.Connection, before: datetime, most: int) -> int:
    """Gives how many runs it pruned, so that the caller can go on in short transactions."""
    pending = sa.exists().where(t.outbox.c.run_id == t.runs.c.id, t.outbox.c.status == "pending")
    query = t.runs.select().where(t.runs.c.pruned == sa.false(), t.runs.c.finished < before, ~pending)
    old = connection.execute(query.limit(most)).all()
    for run in old:
        warnings = [NOTICE.encode(notice) for notice in records.warnings_of(journal.read_steps(connection, run.id))]
        runs.update(connection, run.id, pruned=True, snapshot=None, warnings=warnings + run.warnings)
        runs.forget_progress(connection, run.id)
    ids = [run.id for run in old]
    for table in (t.steps, t.tool_calls, t.exchanges, t.message_texts, t.replies, t.stories):
        connection.execute(table.delete().where(table.c.run_id.in_(ids)))
    connection.execute(t.batches.delete().where(t.batches.c.run_id.in_(ids), t.batches.c.status == "ended"))
    connection.execute(t.approvals.update().where(t.approvals.c.run_id.in_(ids)).values(question=None))
    connection.execute(t.requests.update().where(t.requests.c.run_id.in_(ids)).values(reply=None))
    connection.execute(t.outbox.update().where(t.outbox.c.run_id.in_(ids)).values(message=None))
    feedback.prune(connection, ids)
    for run in old:
        if run.status != "skipped":
            search_index.add(connection, run.id)  # by its answer alone, now that its items are gone
    return len(old)


def drop_unused_snapshots(connection: sa.Connection) -> None:
    lock(connection, "snapshots")
    holders = (t.runs, t.deployment)
    unused = [~sa.exists().where(table.c.snapshot == t.snapshots.c.id) for table in holders]
    connection.execute(t.snapshots.delete().where(*unused))
