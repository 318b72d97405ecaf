"""Makes the proof of a plan."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from runner.content.values import plural
from runner.core.errors import CronographError
from runner.language.repo import Repo
from runner.lint.preflight import require_clean
from runner.plan.base import Base
from runner.plan.masking import Mask
from runner.plan.model import Plan, SchedulePlan
from runner.plan.version import Version
from runner.proof.evals import score_both
from runner.proof.model import Proof, Replayed, ScheduleProof
from runner.proof.past_runs import Hide, needs_items, replay_both
from runner.proof.recordings import NoLedger
from runner.proof.trials import Tree, Trials
from runner.records.progress import Progress
from runner.replay.recording import Recording
from runner.runs.dependencies import UnmetDependencies, require_dependencies
from runner.runs.pin import Pin
from runner.security import secrets

Read = Callable[[str], list[Recording]]
"""Gives a schedule's last runs."""
_UNREAD = "Its past runs could not be read."


def prove(plan: Plan, base: Base, repo: Repo, read: Read, max_cost: float, progress: Progress, now: datetime) -> Proof:
    secrets.load_environment(repo.root)
    head = Tree(repo, Pin.of_working_tree(repo))
    old = Tree(Repo(base.root, repo.environment), replace(head.pin, commit=base.commit, dirty=False))
    trials, hide = Trials(repo.root, max_cost, progress), _hider(old.repo, repo)
    recordings: dict[str, list[Recording]] = {}
    notes: dict[str, str | None] = {}
    error = None
    for one in plan.schedules:
        if one.change == "unchanged":
            continue
        notes[one.name] = _why_not(one, repo) or (error and _UNREAD)
        if not notes[one.name]:
            try:
                recordings[one.name], notes[one.name] = _usable(read, head, one.name)
            except CronographError as failure:
                error, notes[one.name] = hide(str(failure)), _UNREAD
    replayed: dict[str, list[Replayed]] = {name: [] for name in notes}
    # Every schedule's newest run comes before any one's second, so that the money reaches them all.
    turns = sorted((age, name) for name, some in recordings.items() for age in range(len(some)))
    for age, name in turns:
        replayed[name].append(replay_both(trials, old, head, name, recordings[name][age], hide))
    evaluated = [one.name for one in plan.workflows if one.change not in ("unchanged", "removed")]
    evals = [score_both(trials, old, head, name, now, hide) for name in evaluated if repo.case_files(name, "eval")]
    return Proof(
        max_cost_usd=max_cost,
        paid_usd=trials.paid_usd,
        reused_calls=trials.reused_calls,
        error=error,
        schedules=tuple(ScheduleProof(name, tuple(replayed[name]), note) for name, note in notes.items()),
        evals=tuple(evals),
    )


def _why_not(schedule: SchedulePlan, head: Repo) -> str | None:
    if schedule.change == "added":
        return "It is new, so it has no past runs to replay."
    if schedule.change == "removed":
        return "It is removed, so there is nothing to replay."
    try:
        require_clean(head, schedules=[schedule.name])
        require_dependencies(head, head.schedule(schedule.name).workflow)
    except UnmetDependencies:
        return "The head's dependencies are not installed, so nothing was replayed. Run `cronograph doctor`."
    except CronographError:
        return "The head fails: lint rejects its files, so nothing was replayed."
    return None


def _usable(read: Read, head: Tree, name: str) -> tuple[list[Recording], str | None]:
    try:
        found = read(name)
    except NoLedger:
        return [], "It has no past runs to replay, as there is no ledger here. A daemon's can be read with --daemon."
    if not found:
        return [], "It has no past runs to replay."
    usable = [one for one in found if not (one.pruned and needs_items(head, name))]
    gone = len(found) - len(usable)
    return usable, f"{plural(gone, 'run')} could not be replayed, as the items are past retention." if gone else None


def _hider(*repos: Repo) -> Hide:
    """Hides what the plan does, and the value of each variable that the files name, though no run looked it up."""
    versions = [Version(repo) for repo in repos]
    files = [file for version in versions for file in version.files()]
    secrets.hide_referenced(file.document.text for file in files)
    mask = Mask(files, versions[-1].linter)
    return lambda text: mask(secrets.redact(text))  # first as a whole, since a secret may span lines
