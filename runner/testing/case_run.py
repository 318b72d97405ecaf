"""One run of a case: it goes through the engine and the ledger as any run does."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from runner.core.processes import this_process
from runner.core.times import now
from runner.language.inputs import complete_inputs
from runner.language.repo import Repo
from runner.language.tests import Trial
from runner.language.workflow import Workflow
from runner.ledger import journal, records, runs
from runner.ledger.state import State
from runner.records.run import RunRecord
from runner.records.steps import Step
from runner.runs.approvals import give_answer
from runner.runs.execute import Options, execute
from runner.testing.matching import Difference, differences
from runner.testing.stand_ins import StandIns


@dataclass(frozen=True)
class Tried:
    failures: list[Difference]
    unused: list[Difference]
    ports: set[str]
    """Those that a value left by, as `node.port`."""
    record: RunRecord
    steps: list[Step]
    stand_ins: StandIns


def path_of(steps: Sequence[Step]) -> list[str]:
    """Each `node.port` that a value left by, and each other node that ran, in the order of their first steps."""
    names = (f"{step.node}.{step.port}" if step.port and step.kind != "output" else step.node for step in steps)
    return list(dict.fromkeys(names))


def run_case(state: State, repo: Repo, workflow: Workflow, trial: Trial, day: date) -> Tried:
    zone = ZoneInfo(trial.timezone) if trial.timezone else repo.settings.zone
    slot = datetime.fromisoformat(f"{day}T{trial.time}").replace(tzinfo=zone)
    stand_ins, inputs = StandIns(trial), complete_inputs(workflow, trial.inputs)
    with state.database.write(sync=False) as connection:
        columns = {"workflow": workflow.name, "inputs": inputs, "thread": trial.thread, "due": slot}
        run_id = runs.add(connection, trigger="test", **runs.queued_here(), **columns)
    while True:
        execute(state, repo, run_id, Options(stand_in=stand_ins.stand_in))
        with state.database.read() as connection:
            record, steps = records.get(connection, run_id), journal.read_steps(connection, run_id)
        if not _answer(state, repo, record, stand_ins):
            break
    with state.database.write(sync=False) as connection:
        runs.update(connection, run_id, started=slot, finished=slot)  # for a later run's `runs` source and its `since`
    found = _differences(trial.expect, record.as_json() | {"sent": stand_ins.sent, "path": path_of(steps)})
    # What a missing stand-in or an unforeseen end breaks further on would only hide the cause.
    failures = stand_ins.missing() or _unforeseen_end(trial, record) or list(found)
    ports = {f"{step.node}.{step.port}" for step in steps if step.port}
    return Tried(failures, list(stand_ins.unused()), ports, record, steps, stand_ins)


def _differences(expected: dict[str, Any], actual: dict[str, Any]) -> Iterator[Difference]:
    """Parallel branches end in any order, so a path is compared without its own."""
    if isinstance(path := expected.get("path"), list):
        expected = {key: value for key, value in expected.items() if key != "path"}
        skipped = [str(one) for one in path if one not in actual["path"]]
        added = [one for one in actual["path"] if one not in path]
        faults = [f"{verb} {', '.join(some)}" for verb, some in (("did not take", skipped), ("took", added)) if some]
        if faults:
            yield Difference(("expect", "path"), f"differs: the run {', and '.join(faults)}.")
    yield from differences(expected, actual, ("expect",)) if expected else ()


def _answer(state: State, repo: Repo, record: RunRecord, stand_ins: StandIns) -> bool:
    """Whether the run waits at a node that the case has an answer for."""
    waiting = next((waiting for waiting in record.waiting if stand_ins.answers.get(waiting.node)), None)
    if waiting is None:
        return False
    answer = stand_ins.answers[waiting.node].pop(0)
    approved, edit = answer.decision == "approved", answer.edit
    if edit is not None and not (isinstance(edit, str) and isinstance(waiting.candidate, str)):
        edit = json.dumps(edit)
    with state.database.write(sync=False) as connection:
        given: dict[str, Any] = {"node": waiting.node, "note": answer.note, "edit": edit if approved else None}
        given |= {"by": "test", "given": now(), "owner": this_process(), "repo": repo}
        give_answer(connection, record.id, approved=approved, **given)
    return True


def _unforeseen_end(trial: Trial, record: RunRecord) -> list[Difference]:
    status = trial.expect.get("status")
    foreseen = status is not None and not any(differences(status, record.status))
    if (error := record.error) and not foreseen and not trial.expect.get("error"):
        return [Difference((), f"The run failed{f' at {error.node!r}' if error.node else ''}: {error.message}")]
    if record.waiting and not foreseen and not trial.expect.get("waiting"):
        hint = "Answer it under `approvals`, or expect `status: waiting`."
        return [Difference((), f"The run still waits at {record.waiting[0].node!r}. {hint}")]
    return []
