"""A run beside the real ones, for an eval or a replay. Its spend is in the ledger, and it belongs to no schedule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from runner.content.values import Value
from runner.engine.withholding import Withholder, blocking_guards
from runner.language.inputs import complete_inputs
from runner.language.references import hide_secrets_of
from runner.language.repo import Repo
from runner.ledger import records, runs
from runner.ledger.state import State
from runner.records.run import ACTIVE, RunRecord
from runner.runs.execute import Options, execute
from runner.runs.stopping import cancel


def run_trial(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, **columns: Any
) -> RunRecord:
    """The record as the run left it. One that would wait for a person is then cancelled."""
    workflow = repo.workflow(name)
    inputs = complete_inputs(workflow, given)
    hide_secrets_of(repo, name)
    stored = Withholder().clean(inputs, blocking_guards(repo, workflow))
    with state.database.write() as connection:
        run_id = runs.add(connection, workflow=name, inputs=stored, **runs.queued_here(), **columns)
    try:
        execute(state, repo, run_id, replace(options, inputs=inputs))
    finally:
        options.cancelled.set()  # after Ctrl-C, its other branches must start nothing new
        with state.database.write() as connection:
            record = records.get(connection, run_id)
            if record.status in ACTIVE:
                cancel(connection, run_id)
    return record
