"""Puts a finished run's answer in the outbox, once for each target that wants it."""

from typing import Any, Literal

import sqlalchemy as sa

from runner.content.html import parse, words
from runner.content.items import digest
from runner.content.markdown import escape, said_in
from runner.content.values import as_text
from runner.core import events
from runner.core.errors import CronographError
from runner.kinds.target import Target
from runner.language.repo import Repo
from runner.language.schedule import named
from runner.language.templates import NotRun, render_text
from runner.language.workflow import Workflow
from runner.ledger import outbox, records, runs
from runner.ledger.state import State
from runner.outbox.alerts import Alert, raise_alert
from runner.outbox.feedback_links import FeedbackLinks
from runner.records.run import RunRecord

NOT_FOR_WEBHOOKS = ("inputs", "outputs", "tool_calls")
"""If the target names an `output`, then `answer` and `output` are that node's. If the schedule has `feedback`, the
answer holds the feedback links, and `stories` lists each story's `id`, `title`, `url` and `source`, with its links
`useful` and `wrong`.
"""
_Stage = Literal["secret", "put off", "dead"]


def enqueue_answer(
    connection: sa.Connection, state: State, repo: Repo, run: runs.RunRow, facts: dict[str, str]
) -> bool:
    """Whether anything is on its way."""
    record = records.get(connection, run.id)
    schedule, workflow = repo.schedule(run.schedule), repo.workflow(run.workflow)
    nodes = {name: record.outputs.get(name, NotRun()) for name in workflow.nodes}
    queued, links = False, None
    for (name, target), address in zip(named(schedule.deliver), schedule.data["deliver"], strict=True):
        if (answer := _answer_for(record, workflow, target)) is None:
            continue
        variables = {"value": answer, "inputs": record.inputs, "nodes": nodes, "run": facts}
        entry: dict[str, Any] = {"run_id": run.id, "schedule": run.schedule, "target": name, "address": address}
        try:
            if target.title:
                title = render_text(target.title, variables)
            else:
                title = _own_title(answer, record, workflow) or f"{run.schedule}, {facts['date']}"
            payload = _payload(record, target, answer)
            if schedule.feedback and record.status != "empty":
                links, output = links or FeedbackLinks(connection, run), target.output or record.output or ""
                answer, stories = links.add(output, record.outputs[output], address.get("file", ""))
                payload |= {"answer": answer, "stories": stories} if target.takes_record else {}
            text = _with_warnings(answer, record)
            entry["message"] = {"title": title, "text": text, "payload": payload}
            entry["address"] = target.address(address, variables, state.out)
            queued = True
        except CronographError as error:
            entry |= {"status": "failed", "detail": str(error)}
            alert_undelivered(connection, run, name, f"{error} It will not be tried again.")
        outbox.add(connection, f"{run.id}-{digest(name)[:8]}", **entry)
    if links:
        links.warn()
    return queued


def alert_undelivered(
    connection: sa.Connection, run: runs.RunRow, target: str, why: str, stage: _Stage = "dead"
) -> None:
    """Once for each stage."""
    if stage == "put off":
        title = f"{run.schedule} has not yet been delivered to {target}"
    else:
        events.error("delivery.failed" if stage == "dead" else "delivery.blocked", run=run.id, target=target, error=why)
        title = f"{run.schedule} could not be delivered to {target}"
    lines = (why, f"The answer is kept: cronograph runs show {run.id}")
    alert = Alert(
        kind="delivery", about=f"{run.id}/{target}/{stage}", title=title, lines=lines, schedule=run.schedule, run=run.id
    )
    raise_alert(connection, alert, run.alert)


def _answer_for(record: RunRecord, workflow: Workflow, target: Target) -> str | None:
    if record.status not in target.when:
        return None
    if record.status == "empty":
        return "Nothing new."
    name = target.output or record.output or ""
    node = workflow.nodes.get(name)
    return as_text(record.outputs[name]) if name in record.outputs and node and node.delivers() else None


def _own_title(answer: str, record: RunRecord, workflow: Workflow) -> str:
    """The heading of a brief that is sent as it was laid out."""
    titled = (record.outputs.get(name) for name, node in workflow.nodes.items() if node.titles_message)
    if not answer.startswith("# ") or answer not in titled:
        return ""
    return words(parse(answer.partition("\n")[0])[1].children or [])


def _with_warnings(answer: str, record: RunRecord) -> str:
    """Less those that the answer tells already."""
    said = said_in(answer, (warning.message for warning in record.warnings))
    unsaid = [warning for warning in record.warnings if warning.message not in said]
    warnings = "\n".join(f"- {escape(f'{w.node}: {w.message}' if w.node else w.message)}" for w in unsaid)
    rule = "" if len(unsaid) < len(record.warnings) else "---\n\n"  # a brief's foot has one
    return answer.rstrip() + (f"\n\n{rule}**Warnings**\n\n{warnings}" if warnings else "")


def _payload(record: RunRecord, target: Target, answer: str) -> dict[str, Any]:
    if not target.takes_record:
        return {}
    payload = {key: value for key, value in record.as_json().items() if key not in NOT_FOR_WEBHOOKS}
    if target.output and record.answer is not None:
        payload |= {"answer": answer, "output": target.output}
    return payload
