"""Everything that the schedules need, checked in turn."""

import shutil
from collections.abc import Iterator, Sequence

from runner.content.values import plural
from runner.core.deadline import Deadline
from runner.core.errors import CronographError
from runner.doctor.access import check_feedback, check_tokens
from runner.doctor.connections import Result, check_model, check_sources, check_target
from runner.doctor.tracing import check_tracing
from runner.inference import encoder
from runner.inference.cache import cached_path
from runner.inference.catalog import MODELS
from runner.inference.hub import HubModel
from runner.kinds.faithfulness import CLASSIFIER
from runner.language.file import File
from runner.language.mounts import family
from runner.language.prices import Model
from runner.language.repo import Repo
from runner.language.schedule import named
from runner.language.workflow import Workflow
from runner.ledger import deployment
from runner.ledger.state import State
from runner.lint.preflight import LintFailed, require_clean
from runner.runs.admission import chosen_model
from runner.runs.dependencies import install_hint, standings
from runner.runs.pin import Pin
from runner.security import secrets

_LOW_DISK_BYTES = 500_000_000


def examine(state: State, repo: Repo, names: Sequence[str], *, really_send: bool) -> Iterator[Result]:
    """These schedules, else all that are enabled, else every workflow."""
    yield from _ledger(state)
    yield _git(repo)
    yield from check_tracing()
    yield from _dependencies(repo)  # before lint, which fails for want of a plugin
    try:
        require_clean(repo, schedules=names or repo.schedule_paths, workflows=() if names else repo.workflow_paths)
    except LintFailed as error:
        yield Result(
            "error", "files", "lint", f"It finds {plural(len(error.findings), 'error')}. Run `cronograph lint`."
        )
        return
    schedules = [one for one in map(repo.schedule, names or repo.schedule_paths) if names or one.enabled]
    uses = [(schedule.workflow, schedule.fixed_inputs) for schedule in schedules] or [
        (name, {}) for name in repo.workflow_paths
    ]
    members = {id(member): member for name, _ in uses for member in family(repo, repo.workflow(name))}.values()
    yield from _secrets([*members, *schedules], repo)
    yield from check_tokens(repo.settings)
    yield from check_feedback(state, schedules)
    override = chosen_model(repo, None)
    for model in dict.fromkeys(model for member in members for model in _models(repo, member, override)):
        if repo.settings.policy.allows(model):
            yield check_model(model, repo.root)
        else:
            yield Result("error", "model", str(model), "The policy forbids it.")
    for name in sorted({name for member in members for node in member.nodes.values() for name in node.local_models()}):
        yield _local_model(MODELS[name])
    for name, inputs in {repr(use): use for use in uses}.values():
        for place, member in enumerate(family(repo, repo.workflow(name))):
            yield from check_sources(state, repo, member, {} if place else inputs)
    for schedule in schedules:
        alerts = schedule.alert if "alert" in schedule.data else repo.settings.alert
        for area, targets in (("target", schedule.deliver), ("alert", alerts)):
            for name, target in named(targets):
                yield check_target(state, area, f"{schedule.name}/{name}", target, really_send=really_send)
        if not alerts:
            yield Result("warning", "alert", schedule.name, "It has no `alert`, so a failure reaches only the log.")


def _ledger(state: State) -> Iterator[Result]:
    try:
        with state.database.write() as connection:
            known = deployment.get(connection)
    except CronographError as error:
        yield Result("error", "database", "ledger", str(error))
        return
    yield Result("ok", "database", "ledger", f"{state.database.place} can be written.")
    if (free := shutil.disk_usage(state.home).free) < _LOW_DISK_BYTES:
        yield Result("warning", "database", "disk", f"Only {free / 1e6:,.0f} MB are free in {state.home}.")
    if known and known.rejection:
        yield Result("warning", "git", known.tried_commit, f"The daemon rejected it. {known.rejection.splitlines()[0]}")


def _dependencies(repo: Repo) -> Iterator[Result]:
    found = standings(repo)
    last_unmet = next((one for one in reversed(found) if not one.met), None)
    for one in found:
        message = f"{one.message} {install_hint(found)}" if one is last_unmet else one.message
        yield Result("ok" if one.met else "error", "package", one.requirement, message)


def _local_model(model: HubModel) -> Result:
    if not cached_path(model).exists():
        without = "`summarise` quotes and a grader fails" if model is MODELS[CLASSIFIER] else "the run is degraded"
        message = f"Its first run downloads {model.download_size / 1e6:.0f} MB. If it cannot, {without}."
        return Result("warning", "model", model.title, message)
    try:
        encoder.load(model, lambda *_: None, Deadline())
    except CronographError as error:
        return Result("error", "model", model.title, str(error))
    return Result("ok", "model", model.title, "It is on this machine.")


def _git(repo: Repo) -> Result:
    pin = Pin.of_working_tree(repo)
    if pin.commit is None:
        return Result("warning", "git", "HEAD", "There is no commit, and the daemon runs only committed files.")
    if pin.dirty:
        return Result("warning", "git", "HEAD", "There are uncommitted changes, which the daemon does not see.")
    return Result("ok", "git", "HEAD", f"Everything is committed, at {pin.commit[:10]}.")


def _secrets(files: list[File], repo: Repo) -> Iterator[Result]:
    """An alias's are checked with its model, and only if something uses it. A token has its own check."""
    marked = [pair for one in [*files, repo.settings] for pair in (*one.marked["url"], *one.marked["credential"])]
    texts = [text for at, text in marked if at[0] not in ("models", "tokens")]
    for name in sorted({name for text in texts for name in secrets.REFERENCE.findall(text)}):
        try:
            secrets.lookup(name)
        except CronographError as error:
            yield Result("error", "secret", name, str(error))
        else:
            yield Result("ok", "secret", name, "It is set.")


def _models(repo: Repo, workflow: Workflow, override: str | None) -> Iterator[Model]:
    names = [calls.model or workflow.model for node in workflow.nodes.values() for calls in node.model_calls()]
    return (model for name in names for model in repo.settings.ladder(override or name))
