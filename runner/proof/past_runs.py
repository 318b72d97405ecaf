"""One past run of a schedule on both sides."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from runner.content.items import Item, why_quoted
from runner.content.values import as_text
from runner.core.errors import CronographError
from runner.engine.context import Run
from runner.evals.report import total
from runner.language.mounts import family
from runner.ledger.memory import MemoryStore
from runner.ledger.memory_export import MOST_ENTRIES
from runner.lint.preflight import LintFailed, require_clean
from runner.nodes.fetch.spec import Fetch
from runner.nodes.http.spec import Http
from runner.proof.approvals import with_past_answers
from runner.proof.effects import Results
from runner.proof.fetches import RecordedSources
from runner.proof.model import Ending, Replayed, Side, Story
from runner.proof.past import RecordedPast
from runner.proof.stories import checks_of, missing_from, stories_of
from runner.proof.trials import Shared, Tree, Trial, Trials
from runner.replay.recording import Recording
from runner.replay.requests import RecordedRequests
from runner.runs.admission import chosen_model
from runner.runs.brief import brief_outputs

Hide = Callable[[str], str]


@dataclass
class _Result:
    side: Side
    stories: list[Item] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    approved: str = ""
    """The drafts that its approvals let through."""


def why_not_run(error: CronographError) -> str:
    return "Lint rejects its files." if isinstance(error, LintFailed) else str(error)


def by_side(base: set[str], head: set[str], hide: Hide) -> tuple[str, ...]:
    only = [*(f"Base: {note}" for note in sorted(base - head)), *(f"Head: {note}" for note in sorted(head - base))]
    return tuple(map(hide, [*sorted(base & head), *only]))


def needs_items(tree: Tree, schedule: str) -> bool:
    workflow = tree.repo.workflow(tree.repo.schedule(schedule).workflow)
    return any(node.reads_sources for member in family(tree.repo, workflow) for node in member.nodes.values())


def replay_both(trials: Trials, base: Tree, head: Tree, schedule: str, recording: Recording, hide: Hide) -> Replayed:
    shared = Shared(dict(recording.replies), Results(recording.tool_calls), recording.memory)
    addresses: dict[str, str] = {}

    def replay(tree: Tree) -> _Result:
        try:
            result = _replay(trials, tree, schedule, recording, shared, addresses)
        except CronographError as error:
            result = _Result(Side(status="failed", error=why_not_run(error)))
        brief, failure = (text and hide(text) for text in (result.side.brief, result.side.error))
        return replace(result, side=replace(result.side, brief=brief, error=failure))

    def shown(items: list[Item]) -> tuple[Story, ...]:
        comparable = items if old.side.finished and new.side.finished else []
        return tuple(
            Story(hide(str(one["title"])), hide(str(one["source"])), one["url"] and hide(str(one["url"])))
            for one in comparable
        )

    old, new = replay(base), replay(head)
    # As when a draft is posted, and the answer is only the recorded reply.
    if old.side.brief == new.side.brief and old.approved and new.approved and old.approved != new.approved:
        for result in (old, new):
            result.side = replace(result.side, brief=hide(result.approved))
            result.notes.add("The answers are the same, so the drafts that were approved are shown.")
    return Replayed(
        run=recording.id,
        slot=recording.slot.astimezone(head.repo.schedule(schedule).zone(head.repo.settings)),
        base=old.side,
        head=new.side,
        gained=shown(missing_from(old.stories, new.stories)),
        lost=shown(missing_from(new.stories, old.stories)),
        notes=by_side(old.notes, new.notes, hide),
    )


def _replay(
    trials: Trials, tree: Tree, name: str, recording: Recording, shared: Shared, addresses: dict[str, str]
) -> _Result:
    repo, notes = tree.repo, set[str]()
    require_clean(repo, schedules=[name])
    schedule = repo.schedule(name)
    slot = recording.slot.astimezone(schedule.zone(repo.settings))
    # The old run's id and commit on both sides, or a prompt that has them would always differ.
    facts = {"id": recording.id, "commit": recording.commit or "", "schedule": name}
    facts |= {"date": f"{slot:%Y-%m-%d}", "time": f"{slot:%H:%M}"}

    def stand_in(run: Run) -> Run:
        run = with_past_answers(run, schedule.workflow, recording.decisions, notes)
        journal = run.services.journal
        past = RecordedPast(recording, MemoryStore(journal.database, journal.run))
        return replace(
            run,
            slot=slot,
            facts=facts,
            services=replace(run.services, seen=past, windows=past, stories=past, memory=past),
            behaviours={
                Fetch.type: RecordedSources(recording.fetch_steps(), past.claimed, notes, addresses),
                Http.type: RecordedRequests({entry.place: entry for entry in recording.requests}, notes),
            },
        )

    declared = repo.workflow(schedule.workflow).inputs
    given = schedule.fixed_inputs | {key: value for key, value in recording.inputs.items() if key in declared}
    columns: dict[str, Any] = {"trigger": "replay", "thread": recording.thread, "model": chosen_model(repo, None)}
    columns |= tree.pin.columns() | {"outside_inputs": [key for key in recording.outside_inputs if key in given]}
    trial = trials.run(repo, schedule.workflow, given, shared, notes, stand_in, **columns)
    record = trial.record
    notes |= {f"Warning{f' at {one.node!r}' if one.node else ''}: {one.message}" for one in record.warnings}
    notes |= {f"Quoted {title}: {reason}" for title, reason in why_quoted(record.outputs.values())}
    if len(recording.memory.get("memory", ())) >= MOST_ENTRIES:
        notes.add(f"It had only the newest {MOST_ENTRIES:,} entries of its memory.")
    if recording.batched:
        notes.add("The past run had calls in a batch. The cost here is that of live calls, which is higher.")
    if any(step.remember and step.remember.get("facts") for step in trial.steps):
        notes.add("No facts were looked for, so the cost here lacks those calls.")
    if record.waiting:
        waiting = record.waiting[0]
        notes.add(f"It stopped at the approval {waiting.node!r}, and shows what that would ask about.")
        return _Result(
            _side(trial, "waiting", as_text(waiting.candidate)), stories_of(repo, trial, waiting.node), notes
        )
    if record.output:
        end = next((one for one in brief_outputs(repo, name, record.output) if one in record.outputs), record.output)
        brief = as_text(record.outputs.get(end, record.answer))
        passed = [step for step in trial.steps if step.kind == "approval" and step.port == "approved"]
        drafts = "\n\n".join(as_text(step.value) for step in sorted(passed, key=lambda step: step.key))
        return _Result(_side(trial, "answered", brief), stories_of(repo, trial, end), notes, drafts)
    ending: Ending = "left_out" if trial.out_of_money else "empty" if record.status == "empty" else "failed"
    return _Result(_side(trial, ending, None), [], notes)


def _side(trial: Trial, status: Ending, brief: str | None) -> Side:
    record, (passed, quoted) = trial.record, checks_of(trial)
    place = f"At {record.error.node!r}: " if record.error and record.error.node else ""
    return Side(
        status=status,
        brief=brief,
        error=place + record.error.message if record.error else None,
        passed=passed,
        quoted=quoted,
        calls=len(record.calls) + len(trial.saved_usd),
        reused_calls=len(trial.saved_usd),
        cost_usd=total([record.cost_usd, *trial.saved_usd]),
        paid_usd=trial.paid_usd,
    )
