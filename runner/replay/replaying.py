"""Sets a replay up and runs it."""

from dataclasses import replace

from runner.content.values import Value
from runner.core.errors import Refused
from runner.engine.context import Run
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.ledger import journal, records, requests, runs
from runner.ledger.state import State
from runner.lint.preflight import require_clean
from runner.nodes.fetch.spec import Fetch
from runner.nodes.http.spec import Http
from runner.records.run import RunRecord
from runner.replay.comparison import Comparison
from runner.replay.fetches import RecordedFetches
from runner.replay.past import PastOfRun
from runner.replay.requests import RecordedRequests
from runner.runs.admission import chosen_model
from runner.runs.dependencies import require_dependencies
from runner.runs.execute import Options
from runner.runs.pin import Pin
from runner.runs.trial_run import run_trial


def replay(state: State, repo: Repo, run_id: str, options: Options) -> Comparison:
    with state.database.read() as connection:
        old = runs.get(connection, run_id)
        record, steps = records.get(connection, old.id), journal.read_steps(connection, old.id)
        sent = RecordedRequests(requests.entries(connection, old.id))
    _require_replayable(repo, old)
    schedule = old.schedule if old.schedule in repo.schedule_paths else None
    require_clean(repo, workflows=[old.workflow], schedules=[schedule] if schedule else [])
    require_dependencies(repo, old.workflow)
    _require_items(repo, old)
    zone = repo.schedule(schedule).zone(repo.settings) if schedule else repo.settings.zone
    slot, past = (old.due or old.started).astimezone(zone), PastOfRun(state.database, old)
    fetches = RecordedFetches(steps, past.claimed)

    def stand_in(run: Run) -> Run:
        return replace(
            run,
            slot=slot,
            facts=run.facts | {"date": f"{slot:%Y-%m-%d}", "time": f"{slot:%H:%M}", "schedule": old.schedule or ""},
            services=replace(run.services, seen=past, windows=past, stories=past, memory=past),
            behaviours={Fetch.type: fetches, Http.type: sent},
        )

    declared = repo.workflow(old.workflow).inputs
    given: dict[str, Value] = {name: value for name, value in old.inputs.items() if name in declared}
    columns = {"trigger": "replay", "thread": old.thread, "model": chosen_model(repo, options.model)}
    columns |= Pin.of_working_tree(repo).columns()
    columns |= {"outside_inputs": [name for name in old.outside_inputs or () if name in given] or None}
    new = run_trial(state, repo, old.workflow, given, replace(options, stand_in=stand_in), **columns)
    notes = [f"The workflow no longer has the input {name!r}." for name in old.inputs if name not in declared]
    notes += [f"The input {name!r} is new, and has its default." for name in declared if name not in given]
    return Comparison(record, new, [*notes, *sorted(fetches.notes | sent.notes), *_notes_on(new)])


def _require_replayable(repo: Repo, old: runs.RunRow) -> None:
    if old.trigger == "replay":
        raise Refused(f"The run {old.id} is itself a replay.", "Replay the run that it was made from.")
    if old.status in ("queued", "running"):
        raise Refused(f"The run {old.id} is still {old.status}.", "Replay it once it has ended.")
    if old.started is None:
        raise Refused(f"The run {old.id} never started, so it has nothing to replay. Its status is {old.status}.")
    if old.workflow not in repo.workflow_paths:
        raise Refused(f"The run {old.id} is of the workflow {old.workflow!r}, which the working tree does not have.")


def _require_items(repo: Repo, old: runs.RunRow) -> None:
    """Today's items beside an old answer would cost money and compare nothing."""
    nodes = (node for member in family(repo, repo.workflow(old.workflow)) for node in member.nodes.values())
    if old.pruned and any(node.reads_sources for node in nodes):
        hint = "Replay a later run. `retention` in cronograph.yaml says how long items are kept."
        raise Refused(f"The run {old.id} has been pruned, so the items that it fetched are gone.", hint)


def _notes_on(new: RunRecord) -> list[str]:
    notes = [f"A replay stops at the approval {one.node!r}, and shows what it would ask about." for one in new.waiting]
    if tools := sorted({call.tool for call in new.tool_calls}):
        notes.append(f"Tools were called now, and may have answered otherwise then: {', '.join(tools)}.")
    return notes
