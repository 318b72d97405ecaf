"""An `except` names an impossible date, an unknown country or region, or a calendar that cannot be read."""

import functools
import importlib.util
import os
from datetime import date
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from runner.core.errors import CronographError
from runner.core.times import now
from runner.language.paths import references
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems
from runner.lint.rules.path_escape import escapes

if TYPE_CHECKING:
    from runner.calendars.days_off import Calendar

APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    for place, days in enumerate(schedule.except_):
        if isinstance(days, str):
            try:
                date.fromisoformat(days)
            except ValueError:
                yield Problem(("except", place), f"There is no date {days}.", "Write the year, month and day.")
            continue
        if days.holidays:
            from runner.calendars.holiday_codes import code_fault

            if fault := code_fault(days.holidays):
                yield Problem(("except", place, "holidays"), *fault)
        if days.calendar:
            yield from _calendar(schedule, place, context)


def _calendar(schedule: Schedule, place: int, context: Context) -> Problems:
    from runner.calendars.days_off import Calendar

    at = ("except", place, "calendar")
    if not (file := next((one for one in references(schedule) if one.at == at), None)):
        yield Problem(at, "A calendar must be a file in the repo, so that a commit fixes the slots.", "Save it there.")
    elif os.path.isfile(file.path) and not escapes(file, schedule, context):  # noqa: PTH113 - other rules report those
        try:
            fault = _fault(Calendar.read(file.path), now().year)
        except CronographError as error:
            fault = error
        if fault:
            yield Problem(at, fault.message, fault.hint)


@functools.lru_cache(64)
def _fault(calendar: "Calendar", year: int) -> CronographError | None:
    """The commit hook has no library for the events, so there only the daemon's check sees them."""
    try:
        for one in (year, year + 1) if importlib.util.find_spec("recurring_ical_events") else ():
            calendar.days(one, ZoneInfo("UTC"))
    except CronographError as error:
        return error
    return None
