"""Puts a finished run's answer in the outbox, once for each target that wants it."""

import sqlalchemy as sa

from runner.base.errors import CronographError
from runner.base.markdown import escape
from runner.base.records import RunRecord
from runner.base.templates import NotRun
from runner.base.values import as_text
from runner.delivery import file
from runner.kinds.nodes.output import Output
from runner.kinds.targets import File, Target
from runner.ledger import outbox
from runner.runs.state import State
from runner.spec.repo import Repo
from runner.spec.schedule import named
from runner.spec.workflow import Workflow


def post_answer(connection: sa.Connection, state: State, repo: Repo, record: RunRecord, facts: dict[str, str]) -> bool:
    """Whether anything is on its way."""
    assert record.schedule
    schedule, workflow = repo.schedule(record.schedule), repo.workflow(record.workflow)
    nodes = {name: record.outputs.get(name, NotRun()) for name in workflow.nodes}
    posted = False
    for name, target in named(schedule.deliver):
        if (text := _text(record, workflow, target)) is None:
            continue
        letter = {"run_id": record.id, "schedule": record.schedule, "target": name, "message": {"text": text}}
        variables = {"value": text, "inputs": record.inputs, "nodes": nodes, "run": facts}
        assert isinstance(target, File)
        try:
            address = {"file": file.place(target.file, variables, state.out)}
        except CronographError as error:
            outbox.add(connection, f"{record.id}:{name}", address={}, status="failed", detail=str(error), **letter)
        else:
            outbox.add(connection, f"{record.id}:{name}", address=address, **letter)
            posted = True
    return posted


def _text(record: RunRecord, workflow: Workflow, target: Target) -> str | None:
    if record.status not in target.when:
        return None
    if record.status == "empty":
        return "Nothing new."
    name = target.output or record.output or ""
    node = workflow.nodes.get(name)
    if name not in record.outputs or not isinstance(node, Output) or not node.deliver:
        return None
    warnings = "\n".join(f"- {escape(f'{w.node}: {w.message}' if w.node else w.message)}" for w in record.warnings)
    return as_text(record.outputs[name]).rstrip() + (f"\n\n---\n\n**Warnings**\n\n{warnings}" if warnings else "")
