"""A cron expression is invalid or never fires."""

from runner.base.cron import normalise
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.schedule import Schedule
from runner.spec.validation import Problem


def check(file: File, context: Context) -> Problems:
    if not isinstance(file, Schedule):
        return
    for place, expression in enumerate(file.cron or ()):
        try:
            normalise(expression)
        except ValueError as reason:
            hint = 'For example, "0 7 * * mon-fri" is 07:00 on weekdays. For a fixed interval use `every: 90m`.'
            yield Problem(("cron", place), f"{expression!r} cannot be used: {reason}.", hint)
