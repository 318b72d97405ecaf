"""A person's answer to a run that waits."""

from datetime import datetime

import sqlalchemy as sa

from runner.content.json_text import read_json
from runner.content.values import Value, as_text
from runner.core.errors import Refused, suggest
from runner.core.times import now
from runner.language.repo import Repo
from runner.language.validation import check_value
from runner.ledger import approvals, journal, runs
from runner.ledger.database import lock
from runner.records.steps import Answer
from runner.runs.authorship import Written, written_to_schema
from runner.security.personal_data import matched_texts, without

_PROBLEMS_SHOWN = 3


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
    meanwhile = approvals.nodes_answered_since(connection, run.id, given)
    if approval.asked > given or (meanwhile and node in (None, *meanwhile)):  # this is not the question that was meant
        raise NotWaiting(f"The run {run.id} was answered by someone else, and now waits with another question.")
    replacement = None
    if edit is not None and "tool" in approval.question:
        replacement = [_read_arguments(edit, approval.question)]
    elif edit is not None:
        if repo is None:  # it was not waiting when its files were looked for
            raise NotWaiting(
                f"The run {run.id} has only just begun to wait.", "Look at its question, and answer again."
            )
        candidate, steps = approval.question["candidate"], journal.read_steps(connection, run.id)
        written = written_to_schema(repo, run.workflow, steps, approval.key, candidate)
        replacement = [_read_edit(edit, candidate, written)]
    for entities in approval.question.get("blocked", ()):
        note, replacement = without(matched_texts([note, replacement], entities), [note, replacement])
    approvals.decide(connection, approval.id, Answer(approved, note, replacement), by)
    runs.update(connection, run.id, status="queued", owner=owner, heartbeat=now())
    return run


def _read_arguments(edit: str, question: dict[str, Value]) -> Value:
    hint = "Correct the edit and approve again. The run still waits."
    try:
        arguments = read_json(edit)
    except ValueError as error:
        raise Refused(f"The edit holds a tool's arguments, and is not JSON: {error}.", hint) from None
    if not isinstance(arguments, dict):
        raise Refused("The edit holds a tool's arguments, and is not a JSON object.", hint)
    if problems := check_value(question["parameters"], arguments, "It")[:_PROBLEMS_SHOWN]:
        faults = " ".join(f"{problem.message} {problem.hint}".strip() for problem in problems)
        raise Refused(f"The edit does not fit the parameters of {question['tool']!r}. {faults}", hint)
    return arguments


def _read_edit(edit: str, candidate: Value, written: Written | None) -> Value:
    """As the candidate's type, and checked against the schema that the candidate had to fit."""
    if not edit.strip():
        raise Refused("The edit is empty.", "To stop the run, reject it or cancel it.")
    try:
        value = edit.strip() if isinstance(written.value if written else candidate, str) else read_json(edit)
    except ValueError as error:
        hint = "Write it as JSON, in the shape of the candidate."
        raise Refused(f"The candidate is structured data, and the edit is not JSON: {error}.", hint) from None
    if written and (problems := check_value(written.schema, value, "It")[:_PROBLEMS_SHOWN]):
        faults = " ".join(f"{problem.message} {problem.hint}".strip() for problem in problems)
        hint = "Correct the edit and approve again. The run still waits."
        raise Refused(f"The edit does not fit the `output_schema` of {written.node!r}. {faults}", hint)
    return as_text(value) if isinstance(candidate, str) else value  # a mount's text input had made text of it
