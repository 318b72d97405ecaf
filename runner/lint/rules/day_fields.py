"""A cron expression sets both the day of the month and the weekday, so it fires when either one matches."""

import contextlib

from runner.core.cron import normalise
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    for place, written in enumerate(schedule.cron or ()):
        with contextlib.suppress(ValueError):  # `cron` reports it
            _, _, date, _, weekday = normalise(written).split()
            if not date.startswith("*") and not weekday.startswith("*"):
                message = f"{written!r} fires on those dates and also on those weekdays, not only when both match."
                hint = "For the first Monday write `* * mon#1`. To accept it add `# cronograph: ignore[day-fields]`."
                yield Problem(("cron", place), message, hint)
