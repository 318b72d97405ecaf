"""Runs that a person starts or carries on. They run in this process."""

import functools
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.content.json_text import read_json
from runner.content.values import Value
from runner.core.errors import Refused
from runner.core.processes import this_process
from runner.core.user import current_user
from runner.engine.withholding import Withholder, blocking_guards
from runner.language.event_inputs import Event, starting_inputs
from runner.language.inputs import complete_inputs
from runner.language.mounts import family
from runner.language.references import hide_secrets_of
from runner.language.repo import Repo
from runner.ledger import actions, deployment, records, runs, schedules, snapshots, spend_totals
from runner.ledger.database import LedgerError
from runner.ledger.state import State
from runner.lint.preflight import require_clean
from runner.outbox.sending import send_for
from runner.records.run import RunRecord
from runner.runs.admission import Live, chosen_model
from runner.runs.approvals import give_answer
from runner.runs.dependencies import require_dependencies
from runner.runs.execute import Options, execute
from runner.runs.following import written_to_follow
from runner.runs.pin import Pin
from runner.runs.retrying import reopen, require_retryable
from runner.runs.snapshot import pack
from runner.runs.stopping import fail_overdue


def json_inputs(given: Mapping[str, Any]) -> dict[str, Value]:
    """A program's inputs, as plain data that can be stored. Raises Refused."""
    try:
        return dict(read_json(json.dumps(given)))
    except (TypeError, ValueError, RecursionError) as error:
        raise Refused(f"The inputs must be what JSON can hold: {error}.") from None


def run_workflow(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, *, thread: str | None = None
) -> RunRecord:
    require_clean(repo, workflows=[name])
    require_dependencies(repo, name)
    workflow = repo.workflow(name)
    inputs, model = complete_inputs(workflow, given), chosen_model(repo, options.model)
    pinned = _WorkingTree(repo, name, None, given)
    hide_secrets_of(repo, name)
    stored = Withholder().clean(inputs, blocking_guards(repo, workflow))
    with state.database.write() as connection:
        columns = pinned.keep(connection).columns() | runs.queued_here() | {"thread": thread, "model": model}
        run_id = runs.add(connection, trigger="manual", workflow=name, inputs=stored, **columns)
        actions.on_run(connection, run_id, "started", current_user())
    return carry_on(state, repo, run_id, replace(options, inputs=inputs))


def trigger_schedule(
    state: State,
    repo: Repo,
    name: str,
    options: Options,
    event: Event | None = None,
    given: Mapping[str, Value] | None = None,
) -> RunRecord:
    return next(run_slots(state, repo, name, [None], options, event, given))


def run_slots(
    state: State,
    repo: Repo,
    name: str,
    slots: list[datetime] | list[None],
    options: Options,
    event: Event | None = None,
    given: Mapping[str, Value] | None = None,
) -> Iterator[RunRecord]:
    """One run for each slot that never had one, in order. None stands for a run that belongs to no slot."""
    require_clean(repo, schedules=[name])
    schedule, model = repo.schedule(name), chosen_model(repo, options.model)
    require_dependencies(repo, schedule.workflow)
    inputs = starting_inputs(schedule, repo.workflow(schedule.workflow), event, given)
    pinned = _WorkingTree(repo, schedule.workflow, name, inputs.complete)
    for slot in slots:
        with state.database.write() as connection:
            schedules.locked(connection, name)
            columns = Live(repo, pinned.keep(connection), model).with_inputs(name, inputs) | runs.queued_here()
            earlier = runs.of_slot(connection, name, slot) if slot else None
            if earlier is None:
                run_id = runs.add(connection, trigger="backfill" if slot else "manual", due=slot, **columns)
            elif earlier.status == "skipped":
                run_id = earlier.id
                columns |= {"reason": None, "finished": None, "warnings": [], "pruned": False}
                runs.update(connection, run_id, trigger="backfill", **columns)
            else:
                continue
            actions.on_run(connection, run_id, "started", current_user())
        record = carry_on(state, repo, run_id, replace(options, inputs=inputs.complete))
        _forget_if_unfollowed(state, repo, name, run_id)
        yield record


def _forget_if_unfollowed(state: State, repo: Repo, name: str, run_id: str) -> None:
    """Or a first daemon would start a schedule that is written later after every run that was ever tried by hand."""
    with state.database.read() as connection:
        deployed = deployment.get(connection)
    if not (deployed and deployed.commit) and not written_to_follow(repo, name):
        with state.database.write() as connection:
            runs.update(connection, run_id, unannounced=None)


def answer_and_resume(state: State, run_id: str, options: Options, **answer: Any) -> RunRecord:
    fail_overdue(state.database)
    with state.database.read() as connection:
        run = runs.get(connection, run_id)
    # Found first, so that no answer is recorded for a run that cannot go on.
    repo = Pin.of_run(run).files(state) if run.status == "waiting" else None
    if repo:
        require_dependencies(repo, run.workflow, any_version=True)
    with state.database.write() as connection:
        give_answer(connection, run.id, owner=this_process(), repo=repo, **answer)
    return carry_on(state, repo or Pin.of_run(run).files(state), run.id, options)


def retry_run(state: State, run_id: str, options: Options) -> RunRecord:
    """A run goes on with the files that it had. A manual one that kept no copy of them gets the working tree."""
    fail_overdue(state.database)
    with state.database.read() as connection:
        run = require_retryable(runs.get(connection, run_id))
    pin, pinned = Pin.of_run(run), None
    if pin.committed or pin.snapshot:
        repo = pin.files(state)
    else:
        repo = Repo(state.root, state.ledger_environment())
        require_clean(repo, workflows=[run.workflow], schedules=[run.schedule] if run.schedule else [])
        if run.schedule and repo.schedule(run.schedule).workflow != run.workflow:
            raise Refused(f"The schedule {run.schedule!r} now runs another workflow.", "Trigger it instead.")
        given = repo.schedule(run.schedule).fixed_inputs | (run.given_inputs or {}) if run.schedule else run.inputs
        pinned = _WorkingTree(repo, run.workflow, run.schedule, given)
    require_dependencies(repo, run.workflow, any_version=not pinned)
    with state.database.write() as connection:
        current = pinned.keep(connection) if pinned else pin
        reopen(connection, run.id, files_changed=bool(pinned) and not current.has_the_files_of(pin))
        if current.commit != run.commit:
            spend_totals.withdraw(connection, run.id)
        runs.update(connection, run.id, **runs.queued_here(), **current.columns())
        actions.on_run(connection, run.id, "retried", current_user())
    return carry_on(state, repo, run.id, options)


def carry_on(state: State, repo: Repo, run_id: str, options: Options) -> RunRecord:
    try:
        return _carry_on(state, repo, run_id, options)
    except LedgerError as error:
        show, retry = (f"`cronograph runs {verb} {run_id}`" for verb in ("show", "retry"))
        error.hint += f" Once the ledger works, {show} tells how far the run got. If it failed, {retry} carries it on."
        error.hint = error.hint.lstrip()
        raise


def _carry_on(state: State, repo: Repo, run_id: str, options: Options) -> RunRecord:
    fail_overdue(state.database)

    @functools.cache
    def send_once() -> None:
        with state.database.read() as connection:
            run = runs.get(connection, run_id)
        send_for(state, run)

    execute(state, repo, run_id, replace(options, answered=send_once))
    send_once()
    with state.database.read() as connection:
        return records.get(connection, run_id)


class _WorkingTree:
    """Where the working tree stands, with a copy of its files if the run can wait for a person."""

    def __init__(self, repo: Repo, name: str, schedule: str | None, given: Mapping[str, Value]) -> None:
        workflow = repo.workflow(name)
        inputs = complete_inputs(workflow, given)
        can_wait = any(member.asks_a_person(node) for member in family(repo, workflow) for node in member.nodes)
        self._pin = Pin.of_working_tree(repo)
        self._archive = pack(repo, workflow, schedule, inputs) if can_wait else None

    def keep(self, connection: sa.Connection) -> Pin:
        return replace(self._pin, snapshot=snapshots.add(connection, self._archive)) if self._archive else self._pin
