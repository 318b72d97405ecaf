"""A budget covers a model that has no price, or something breaks the repo's `policy`.

The policy is broken by a model or a host that it does not allow, and by a budget that is higher than its own. It is
also broken by a workflow that could cost more than its `run`, and by schedules that together could cost more than its
`day` or `month`.
"""

import contextlib
import weakref
from collections.abc import Iterator
from itertools import filterfalse

from runner.core.errors import Refused
from runner.kinds.fields import KeyPath
from runner.language.file import File
from runner.language.mounts import mounts_of
from runner.language.prices import Model
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems
from runner.lint.priced import has_price

_PRICE_HINT = "Check the model's name, or give it a `price` under `models` in cronograph.yaml."
_unpriced_by_workflow: weakref.WeakKeyDictionary[Context, dict[str, list[Model]]] = weakref.WeakKeyDictionary()


def check(file: File, context: Context) -> Problems:
    if not (settings := context.settings):
        return
    policy_budget = settings.policy.budget.amounts()
    if isinstance(file, Workflow | Schedule) and file.budget.amounts() and not policy_budget:
        for model in _unpriced(file, settings, context)[:1]:
            yield Problem(("budget",), f"This budget cannot be kept: {model} has no known price.", _PRICE_HINT, True)
    if settings.policy.models is not None or policy_budget:
        for at, model, is_fallback in dict.fromkeys(_choices(file, settings)):
            what = "fallback" if is_fallback else "model"
            if not settings.policy.allows(model):
                hint = f"It allows: {', '.join(settings.policy.models or ['none'])}."
                yield Problem(at, f"The repo's policy does not allow the {what} {model}.", hint)
            elif policy_budget and not has_price(model):
                yield Problem(at, f"The policy's budget cannot be kept: {model} has no known price.", _PRICE_HINT)
    if policy_budget or settings.policy.hosts is not None:
        from runner.lint import policy

        yield from policy.forbidden_hosts(file, settings)
        if context.reviewing:
            yield from policy.excess(file, settings, context)


def _ladders(workflow: Workflow, settings: Settings) -> Iterator[tuple[KeyPath | None, str, tuple[Model, ...]]]:
    """Each model that a node calls and its fallbacks, with where the file chooses it, or None if it is the default."""
    for name, node in workflow.nodes.items():
        for calls in node.model_calls():
            where = ("nodes", name, *calls.at) if calls.model else ("model",) if workflow.model else None
            with contextlib.suppress(Refused):  # `unknown-model` reports it
                yield where, name, settings.ladder(calls.model or workflow.model)


def _choices(file: File, settings: Settings) -> Iterator[tuple[KeyPath, Model, bool]]:
    """A default that the settings name is their choice, so that one mistake is one finding."""
    chosen: list[tuple[KeyPath, tuple[Model, ...]]] = []
    if isinstance(file, Settings) and "default" in file.models:
        with contextlib.suppress(Refused):
            chosen.append((("models", "default"), file.ladder(None)))
    elif isinstance(file, Workflow):
        ladders = list(_ladders(file, settings))
        chosen += [(at, ladder) for at, _, ladder in ladders if at]
        if "default" not in settings.models:
            chosen += [(("nodes", name), ladder) for at, name, ladder in ladders if not at][:1]
    for at, (first, *fallbacks) in chosen:
        yield at, first, False
        for model in fallbacks:
            yield _entry_of(model, file) if isinstance(file, Settings) else at, model, True


def _entry_of(fallback: Model, settings: Settings) -> KeyPath:
    """Where the default's `fallback` leads to it. One that the default takes from another alias has no entry."""
    for place, name in enumerate(settings.models["default"].fallback):
        if fallback in settings.ladder(name):
            return "models", "default", "fallback", place
    return "models", "default"


def _unpriced(file: Workflow | Schedule, settings: Settings, context: Context) -> list[Model]:
    """Worked out once for all the schedules of a workflow."""

    def find() -> list[Model]:
        return sorted(filterfalse(has_price, _covered(file, settings, context)), key=str)

    if not isinstance(file, Schedule):
        return find()
    known = _unpriced_by_workflow.setdefault(context, {})
    if file.workflow not in known:
        known[file.workflow] = find()
    return known[file.workflow]


def _covered(file: Workflow | Schedule, settings: Settings, context: Context) -> set[Model]:
    """The models under a file's budget. A workflow with a budget of its own answers for those under that."""
    found: set[Model] = set()
    known, pending = set(), [context.workflow(file.workflow) if isinstance(file, Schedule) else file]
    while pending:
        member = pending.pop()
        if member and id(member) not in known and (member is file or not member.budget.amounts()):
            known.add(id(member))
            found |= {model for _, _, ladder in _ladders(member, settings) for model in ladder}
            pending += [context.mounted(member, name) for name in mounts_of(member)]
    return found
