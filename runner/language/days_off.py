"""What a schedule's `except` lists."""

from datetime import date
from pathlib import Path
from zoneinfo import ZoneInfo

from runner.core.cron import Timing
from runner.kinds.fields import WORDS, Declared, Type, declare


class DaysOff(Declared):
    constraints = {"anyOf": [{"required": ["holidays"]}, {"required": ["calendar"]}]}  # noqa: RUF012 - a ClassVar

    holidays: str | None = declare(
        WORDS,
        "The public holidays of a country or one of its regions, such as `NO` or `DE-BY`. Observed days count too.",
        default=None,
    )
    calendar: str | None = declare(
        WORDS,
        "An .ics file, by its path from the schedule. Each day that an event takes up any part of is a day off."
        " Repeating events count, and cancelled ones do not.",
        "file",
        default=None,
    )


_DATE = {
    "type": "string",
    "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$",
    "title": "a date such as 2027-02-05, `{holidays: COUNTRY}` or `{calendar: FILE.ics}`",
}
DAYS_OFF = Type(
    {"if": {"type": "object"}, "then": DaysOff.schema(), "else": _DATE},
    lambda value: DaysOff.build(value) if isinstance(value, dict) else value,
)


def without(days: tuple[str | DaysOff, ...], timing: Timing, zone: ZoneInfo, folder: Path) -> Timing:
    from runner.calendars.days_off import Calendar, Except

    named = [one for one in days if isinstance(one, DaysOff)]
    return Except(
        timing,
        zone,
        frozenset(date.fromisoformat(one) for one in days if isinstance(one, str)),
        tuple(one.holidays for one in named if one.holidays),
        tuple(Calendar.read(folder / one.calendar) for one in named if one.calendar),
    )
