"""An alias has `batch: true`, but none of its calls can ever be in a batch.

Either its provider has no batches, or no schedule with `deliver_by` calls it at a place where the run can wait.
"""

import contextlib
from collections.abc import Iterator

from runner.core.errors import Refused
from runner.language.mounts import mounts_of
from runner.language.prices import Model
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Settings


def check(settings: Settings, context: Context) -> Problems:
    for name in (name for name, alias in settings.models.items() if alias.batch and context.reviewing):
        with contextlib.suppress(Refused):  # `unknown-model` reports it
            model, at = settings.model(name), ("models", name, "batch")
            if not model.kind.has_batches:
                message = f"The calls to {model} are always live: only `anthropic` and `openai` have batches."
                yield Problem(at, message, "Remove `batch`.", on_key=True)
            elif not context.repo.environment and not _may_be_batched(model, settings, context):
                message = f"The calls to {model} are always live: no schedule with `deliver_by` can batch them."
                hint = "Give its schedule a `deliver_by`. A fallback, or a call before a guard that blocks, is live."
                yield Problem(at, message, hint, on_key=True)


def _may_be_batched(model: Model, settings: Settings, context: Context) -> bool:
    """A broken file, or an environment, may be the one that batches it."""
    pending: list[Workflow | None] = []
    for schedule in map(context.schedule, context.repo.schedule_paths):
        if not schedule or any("deliver_by" in (own or {}) for own in schedule.environments.values()):
            return True
        if schedule.deliver_by:
            pending.append(context.workflow(schedule.workflow))
    known: set[int] = set()
    while pending:
        if not (workflow := pending.pop()):
            return True
        if id(workflow) not in known:
            known.add(id(workflow))
            if any(one.batch and str(one) == str(model) for one in _first_choices(workflow, settings)):
                return True
            pending += [context.mounted(workflow, name) for name in mounts_of(workflow)]
    return False


def _first_choices(workflow: Workflow, settings: Settings) -> Iterator[Model]:
    guards = [name for name, node in workflow.nodes.items() if node.blocked_entities()]
    guarded = {before for guard in guards for before in workflow.graph.upstream(guard)}
    for name in workflow.nodes.keys() - guarded:
        yield from (settings.model(calls.model or workflow.model) for calls in workflow.nodes[name].model_calls())
