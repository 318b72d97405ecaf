"""A run beside the real ones, for an eval or a replay. Its spend is in the ledger, and it belongs to no schedule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from runner.base.processes import this_process
from runner.base.records import ACTIVE, RunRecord
from runner.base.times import now
from runner.base.values import Value
from runner.engine.screen import Screen, blocking_guards
from runner.ledger import records, runs
from runner.runs.execute import Options, execute
from runner.runs.state import State
from runner.runs.stopping import cancel
from runner.spec.inputs import complete_inputs
from runner.spec.repo import Repo


def run_aside(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, **columns: Any
) -> RunRecord:
    """The record as the run left it. One that would wait for a person is then cancelled."""
    workflow = repo.workflow(name)
    inputs = complete_inputs(workflow, given)
    with state.database.write() as connection:
        run_id = runs.add(
            connection,
            workflow=name,
            inputs=Screen().clean(inputs, blocking_guards(repo, workflow)),
            status="queued",
            owner=this_process(),
            heartbeat=now(),
            **columns,
        )
    try:
        execute(state, repo, run_id, replace(options, inputs=inputs))
    finally:
        options.cancelled.set()  # after Ctrl-C, its other branches must start nothing new
        with state.database.write() as connection:
            record = records.get(connection, run_id)
            if record.status in ACTIVE:
                cancel(connection, run_id)
    return record
