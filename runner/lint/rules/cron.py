"""A cron expression is invalid or never fires."""

from runner.core.cron import normalise
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    for place, expression in enumerate(schedule.cron or ()):
        try:
            normalise(expression)
        except ValueError as reason:
            hint = 'For example, "0 7 * * mon-fri" is 07:00 on weekdays. For a fixed interval use `every: 90m`.'
            yield Problem(("cron", place), f"{expression!r} cannot be used: {reason}.", hint)
