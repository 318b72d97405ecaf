"""Applies rules to one file."""

import itertools
from collections.abc import Iterable
from typing import Any

from runner.lint.locating import Breach
from runner.lint.rules import FORM, WIRING, rule_id, schema
from runner.spec.file import File

MOST_PER_RULE = 50
"""In one file. Each error's hint is a search among the known names, and nobody reads so many."""
_ORDER = [rule_id(rule) for rule in (*FORM, *WIRING)]


def breaches(rules: Iterable[Any], *subject: Any) -> list[Breach]:
    return [
        Breach(rule_id(rule), problem)
        for rule in rules
        for problem in itertools.islice(rule.check(*subject), MOST_PER_RULE)
    ]


def first_broken(rules: Iterable[Any], *subject: Any) -> list[Breach]:
    return next((found for rule in rules if (found := breaches([rule], *subject))), [])


def unfit(file: File) -> list[Breach]:
    """The rest of the `schema` rule, for a file that fits its schema."""
    return [Breach(rule_id(schema), problem) for problem in itertools.islice(file.problems(), MOST_PER_RULE)]


def without_cascade(found: list[Breach]) -> list[Breach]:
    """Only those of the first broken rule of form or wiring, or else all."""
    broken = {breach.rule for breach in found}
    first = next((rule for rule in _ORDER if rule in broken), None)
    return [breach for breach in found if first in (None, breach.rule)]
