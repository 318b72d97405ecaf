"""Runs that a person starts: they run the working tree, in this process."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from runner.base.processes import this_process
from runner.base.records import RunRecord
from runner.base.times import now
from runner.base.values import Value
from runner.engine.screen import Screen, blocking_guards
from runner.kinds.nodes.approval import Approval
from runner.ledger import records, runs, snapshots
from runner.lint.gate import require_clean
from runner.runs.answers import fail_expired, give_answer
from runner.runs.execute import Options, execute
from runner.runs.pin import Pin
from runner.runs.post import send_due
from runner.runs.snapshot import pack
from runner.runs.state import State
from runner.spec.inputs import complete_inputs
from runner.spec.mounts import family
from runner.spec.repo import Repo


def run_workflow(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, *, thread: str | None = None
) -> RunRecord:
    require_clean(repo, workflows=[name])
    return _run(state, repo, name, given, options, trigger="manual", thread=thread)


def trigger_schedule(state: State, repo: Repo, name: str, options: Options) -> RunRecord:
    require_clean(repo, schedules=[name])
    schedule = repo.schedule(name)
    return _run(state, repo, schedule.workflow, schedule.inputs, options, trigger="manual", schedule=name)


def answer_and_resume(state: State, run_id: str, options: Options, **answer: Any) -> RunRecord:
    with state.database.write() as connection:
        fail_expired(connection)
        run = runs.get(connection, run_id)
    # Found first, so that no answer is recorded for a run that cannot go on.
    repo = Pin.of_run(run).files(state) if run.status == "waiting" else None
    with state.database.write() as connection:
        give_answer(connection, run.id, owner=this_process(), **answer)
    return carry_on(state, repo or Pin.of_run(run).files(state), run.id, options)


def chosen_model(repo: Repo, model: str | None) -> str | None:
    """What replaces every model: the flag, else the variable. Raises Refused if it names none."""
    if model := model or os.environ.get("CRONOGRAPH_MODEL") or None:
        repo.settings.model(model)
    return model


def _run(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, **columns: str | None
) -> RunRecord:
    workflow = repo.workflow(name)
    inputs = complete_inputs(workflow, given)
    columns["model"] = chosen_model(repo, options.model)
    pin = Pin.of_working_tree(repo)
    can_wait = any(isinstance(node, Approval) for member in family(repo, workflow) for node in member.nodes.values())
    archive = pack(repo, workflow, columns.get("schedule"), inputs) if can_wait else None
    with state.database.write() as connection:
        if archive:
            pin = replace(pin, snapshot=(snapshot := hashlib.sha256(archive).hexdigest()[:32]))
            snapshots.add(connection, snapshot, archive)
        run_id = runs.add(
            connection,
            workflow=name,
            inputs=Screen().clean(inputs, blocking_guards(repo, workflow)),
            status="queued",
            owner=this_process(),
            heartbeat=now(),
            **pin.columns(),
            **columns,
        )
    return carry_on(state, repo, run_id, replace(options, inputs=inputs))


def carry_on(state: State, repo: Repo, run_id: str, options: Options) -> RunRecord:
    execute(state, repo, run_id, options)
    send_due(state, run_id)
    with state.database.read() as connection:
        return records.get(connection, run_id)
