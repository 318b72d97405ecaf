"""A schedule has fields for an environment that the settings do not declare."""

from runner.core.errors import suggest
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    for name in schedule.environments if context.settings else ():
        if name not in (known := context.repo.environments):
            hint = f"{suggest(name, known, 'environments')} They are declared under `environments` in cronograph.yaml."
            yield Problem(("environments", name), f"There is no environment {name!r}.", hint, on_key=True)
