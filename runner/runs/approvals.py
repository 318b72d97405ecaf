"""A person's answer to a run that waits."""

from datetime import datetime

import sqlalchemy as sa

from runner.core.errors import Refused, suggest
from runner.core.times import now
from runner.language.repo import Repo
from runner.ledger import approvals, journal, runs
from runner.ledger.database import lock
from runner.records.steps import Answer
from runner.runs.authorship import written_to_schema
from runner.runs.edits import read_edit
from runner.security.personal_data import matched_texts, without


class NotWaiting(Refused):
    pass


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
    repo: Repo | None = None,
) -> runs.RunRow:
    """Records the answer and leaves the run queued for `owner`. Of two answers at once, the second is refused.

    An edit needs `repo`, the run's own files.
    """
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
    meanwhile = approvals.answered_since(connection, run.id, given)
    if approval.asked > given or (meanwhile and node in (None, *meanwhile)):  # this is not the question that was meant
        raise NotWaiting(f"The run {run.id} was answered by someone else, and now waits with another question.")
    replacement = None
    if edit is not None:
        if repo is None:  # it was not waiting when its files were looked for
            raise NotWaiting(
                f"The run {run.id} has only just begun to wait.", "Look at its question, and answer again."
            )
        candidate, steps = approval.question["candidate"], journal.read_steps(connection, run.id)
        written = written_to_schema(repo, run.workflow, steps, approval.key, candidate)
        replacement = [read_edit(edit, candidate, written)]
    for entities in approval.question.get("blocked", ()):
        note, replacement = without(matched_texts([note, replacement], entities), [note, replacement])
    approvals.decide(connection, approval.id, Answer(approved, note, replacement), by)
    runs.update(connection, run.id, status="queued", owner=owner, heartbeat=now())
    return run
