"""The workflows that were named with `--run`, each as a tool."""

import signal
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner.content.values import Value, shorten
from runner.core.errors import CronographError
from runner.kinds.fields import Schema
from runner.language.repo import open_working_tree
from runner.lint.preflight import require_clean
from runner.mcp_server.bounds import as_json
from runner.mcp_server.catalog import object_of
from runner.records.run import RunRecord

_TOLD = (
    "id",
    "status",
    "answer",
    "output",
    "cost_usd",
    "input_tokens",
    "output_tokens",
    "warnings",
    "error",
    "waiting",
)
_RUNS = (
    "It runs the workflow for real: it can spend money, within the workflow's budgets, and its `http` nodes, tools and "
    "code take effect. The answer goes to no schedule's targets."
)


def describe(root: Path, names: Sequence[str]) -> dict[str, Any]:
    """One whose files are broken is still listed, since the assistant may be about to mend it."""
    described = {}
    for name in names:
        try:
            repo = open_working_tree(root)
            require_clean(repo, workflows=[name])
        except CronographError:
            does, inputs = "Its files have errors just now, which `lint` shows.", {"type": "object"}
        else:
            workflow = repo.workflow(name)
            does, schemas = shorten(workflow.description, 1000), workflow.inputs
            required = [key for key, schema in schemas.items() if "default" not in schema]
            inputs = object_of({key: _nested(key, schema) for key, schema in schemas.items()}, *required)
        described[name] = {"description": f"{does or f'The workflow {name}.'}\n\n{_RUNS}", "inputs": inputs}
    return described


def _nested(name: str, schema: Schema) -> Schema:
    """With an id of its own, its `#` still means itself."""
    return {"$id": f"urn:cronograph:input:{name}", **schema} if '"$ref"' in as_json(schema) else schema


def run(root: Path, name: str, given: dict[str, Value]) -> dict[str, Any]:
    from runner.ledger.state import State
    from runner.runs.execute import Options
    from runner.runs.manual import json_inputs, run_workflow

    repo, cancelled = open_working_tree(root), threading.Event()
    state = State(root)
    signal.signal(signal.SIGTERM, lambda *_: cancelled.set())
    record = run_workflow(state, repo, name, json_inputs(given), Options(cancelled=cancelled))
    whole = record.as_json()
    return {"message": _outcome(record)} | {key: whole[key] for key in _TOLD}


def _outcome(record: RunRecord) -> str:
    run = f"The run {record.id}"
    if error := record.error:
        what = "was stopped by a budget, which only a person should raise" if error.kind == "budget" else "failed"
        return f"{run} {what}. {f'At {error.node}: ' if error.node else ''}{error.message}"
    if record.waiting:
        return (
            f"{run} has no answer yet. It waits at {record.waiting[0].node} for a person, who answers with "
            f"`cronograph approve {record.id}` or `cronograph reject {record.id}`. Do not start it again."
        )
    said = {"degraded": "answered with warnings", "empty": "found nothing new", "cancelled": "was cancelled"}
    return f"{run} {said.get(record.status, record.status)}."
