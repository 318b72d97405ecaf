"""Applies rules to one file.

Rules of `form` see a document before it is built, and rules of `wiring` a workflow. Of those only the first that is
broken reports, so that one mistake gives one finding. If none is, the rules of `content` and `warning` all run.
"""

import functools
import itertools
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from runner.kinds.registry import Kinds, Registry
from runner.language.file import File
from runner.language.validation import Problem
from runner.language.workflow import Workflow, in_body
from runner.lint.findings import Severity, Violation

MOST_PER_RULE = 50
"""Limit: Lint shows {} errors of one rule in one file, and leaves out the rest.

In one file. Each error's hint is a search among the known names, and nobody reads so many.
"""


@functools.lru_cache(64)
def rules_of(registry: Registry, *stages: str) -> Kinds:
    return {name: rule for name, rule in registry.kinds("rules").items() if getattr(rule, "STAGE", "content") in stages}


def rules_named(*names: str) -> Kinds:
    return {name: Registry().kinds("rules")[name] for name in names}


def violations(rules: Kinds, *subject: Any) -> list[Violation]:
    """With those in a workflow's bodies. A rule that sets SEES_BODIES looks into them itself."""
    found = _own_violations(rules, *subject)
    for name, body in subject[0].bodies.items() if isinstance(subject[0], Workflow) else ():
        inner = {key: rule for key, rule in rules.items() if not getattr(rule, "SEES_BODIES", False)}
        told = {(one.rule, one.problem.at) for one in found}
        for one in violations(inner, body, *subject[1:]):
            if (problem := in_body(name, one.problem)) and (one.rule, problem.at) not in told:
                found.append(one._replace(problem=problem))
    return found


def _own_violations(rules: Kinds, *subject: Any) -> list[Violation]:
    found: list[Violation] = []
    for name, rule in rules.items():
        if isinstance(subject[0], _applies_to(rule)) and (problems := _first(rule.check(*subject))):
            found += [Violation(name, problem, problem.severity or _severity(rule)) for problem in problems]
    return found


def _applies_to(rule: Any) -> Any:
    """A module is slow to say that it lacks an attribute."""
    return vars(rule).get("APPLIES_TO", object) if type(rule) is ModuleType else getattr(rule, "APPLIES_TO", object)


def _severity(rule: Any) -> Severity:
    return "warning" if getattr(rule, "STAGE", "") == "warning" else "error"


def _first(problems: Iterable[Problem]) -> list[Problem]:
    """A rule's warnings do not use up the room for its errors."""
    kept, warnings, errors = [], 0, 0
    for problem in problems:
        warnings += problem.severity == "warning"
        errors += problem.severity != "warning"
        if problem.severity != "warning" or warnings <= MOST_PER_RULE:
            kept.append(problem)
        if errors == MOST_PER_RULE:
            break
    return kept


def first_broken(rules: Kinds, *subject: Any) -> list[Violation]:
    return next((found for name, rule in rules.items() if (found := violations({name: rule}, *subject))), [])


def field_violations(file: File) -> list[Violation]:
    """The rest of the `schema` rule, for a file that fits its schema."""
    return [Violation("schema", problem) for problem in itertools.islice(file.problems(), MOST_PER_RULE)]


def without_cascade(found: list[Violation], registry: Registry) -> list[Violation]:
    """Only those of the first broken rule of form or wiring, or else all."""
    broken = {violation.rule for violation in found}
    first = next((rule for rule in rules_of(registry, "form", "wiring") if rule in broken), None)
    return [violation for violation in found if first in (None, violation.rule)]
