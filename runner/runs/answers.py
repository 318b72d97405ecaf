"""A person's answer to a run that waits."""

import json
from dataclasses import asdict
from datetime import datetime

import sqlalchemy as sa

from runner.base.errors import Refused, suggest
from runner.base.records import Failure
from runner.base.steps import Answer
from runner.base.times import iso, now
from runner.base.values import Value
from runner.ledger import approvals, runs, seen
from runner.ledger.database import lock


class NotWaiting(Refused):
    pass


def fail_expired(connection: sa.Connection) -> list[str]:
    """Gives the ids of the runs that it failed."""
    overdue = {approval.run_id: approval for approval in approvals.expired(connection)}
    for run_id, approval in overdue.items():
        failure = Failure(approval.node, "expired", f"The approval expired at {iso(approval.expires)} with no answer.")
        runs.update(connection, run_id, status="failed", error=asdict(failure), finished=now())
        seen.give_back(connection, run_id)
    return list(overdue)


def give_answer(
    connection: sa.Connection,
    run_id: str,
    *,
    approved: bool,
    by: str,
    given: datetime,
    owner: str | None,
    node: str | None = None,
    note: str = "",
    edit: str | None = None,
) -> runs.RunRow:
    """Records the answer and leaves the run queued for `owner`. Of two answers at once, the second is refused."""
    lock(connection, runs.get(connection, run_id).id)
    run = runs.get(connection, run_id)
    if run.status != "waiting":
        why = f" {run.error['message']}" if run.error else ""
        raise NotWaiting(f"The run {run.id} is not waiting for an answer. Its status is {run.status}.{why}")
    waiting = approvals.unanswered(connection, run.id)
    approval = next((approval for approval in waiting if node in (None, approval.node)), None)
    if approval is None:
        raise Refused(
            f"The run {run.id} is not waiting at {node!r}.", suggest(node or "", (w.node for w in waiting), "nodes")
        )
    if approval.asked > given:  # another answer came first, and this is a draft that nobody has seen
        raise NotWaiting(f"The run {run.id} was answered by someone else, and has a new question.")
    replacement = None if edit is None else [_like(approval.question["candidate"], edit)]
    approvals.decide(connection, approval.id, Answer(approved, note, replacement), by)
    runs.update(connection, run.id, status="queued", owner=owner, heartbeat=now())
    return run


def _like(candidate: Value, edit: str) -> Value:
    if not edit.strip():
        raise Refused("The edit is empty.", "To stop the run, reject it or cancel it.")
    if isinstance(candidate, str):
        return edit.strip()
    try:
        return json.loads(edit, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise Refused(f"The candidate is structured data, and the edit is not JSON: {error}.") from None
