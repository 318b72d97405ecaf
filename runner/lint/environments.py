"""Checks files with no environment, and then in each that the settings declare."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from runner.lint.findings import Finding

if TYPE_CHECKING:
    from runner.lint.linter import Linter


def check_everywhere(
    linter: "Linter", workflows: Collection[str], schedules: Collection[str], unread: Iterable[Path] = ()
) -> list[Finding]:
    """What is wrong only in some environments says which."""
    plain = linter.under(None)
    found = set(plain.check(workflows, schedules, unread))
    told = {(one.path, one.line, one.column, one.rule, one.message) for one in found}
    only_in: dict[Finding, list[str]] = defaultdict(list)
    declared = plain.settings.environments if plain.settings else {}
    known = filter(None, map(plain.schedule, plain.repo.schedule_paths if declared else ()))
    in_schedules = {name for schedule in known for name, fields in schedule.environments.items() if fields}
    for name, changes in declared.items():
        if not changes and name not in in_schedules:
            continue
        for one in linter.under(name).check(workflows if changes else (), schedules):
            if (one.path, one.line, one.column, one.rule, one.message) not in told:
                only_in[one].append(name)
    found |= {replace(one, message=f"In {' and '.join(names)}: {one.message}") for one, names in only_in.items()}
    return sorted(found)
