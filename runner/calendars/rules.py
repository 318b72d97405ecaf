"""Checks a recurrence rule before it is followed, which is done one step at a time from the event's first day."""

import math
from datetime import UTC, date, datetime, time
from typing import Any

from dateutil.rrule import rrulestr
from icalendar import vRecur

MAX_STEPS = 200_000
"""Limit: A calendar's event is skipped, with a warning, if it has repeated more than {} times since its first day."""
_DAY = 86_400
_SECONDS = {
    "SECONDLY": 1,
    "MINUTELY": 60,
    "HOURLY": 3600,
    "DAILY": _DAY,
    "WEEKLY": _DAY,
    "MONTHLY": _DAY,
    "YEARLY": _DAY,
}
_WITHIN = {"BYHOUR": 3600, "BYMINUTE": 60, "BYSECOND": 1}
_MAY_NEVER_FIT = {"BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS"}
# A search ends with the year 9999, and these last years hold every layout of days that a year can have.
_LATE_YEAR = 9960


class Endless(ValueError):
    pass


def check(rule: Any, start: date, last: date) -> None:
    """Raises Endless for a rule that takes too many steps to reach `last`, and ValueError for one that is wrong."""
    period, interval = _SECONDS[rule["FREQ"][0]], rule.get("INTERVAL", [1])[0]
    if interval < 1:
        raise Endless
    days = min([last.toordinal(), *(until.toordinal() for until in rule.get("UNTIL", []))]) - start.toordinal() + 1
    each = math.prod(len(rule.get(part, [0])) for part, seconds in _WITHIN.items() if seconds < period)
    steps = days * _DAY / (period * interval) * each
    count = rule.get("COUNT", [-1])[0]
    if (min(steps, count) if count >= 0 else steps) > MAX_STEPS or (period < _DAY and "BYSETPOS" in rule):
        raise Endless
    if _MAY_NEVER_FIT & set(rule):
        pattern: Any = vRecur({part: rule[part] for part in rule if part not in ("COUNT", "UNTIL", "INTERVAL")})
        late = datetime(_LATE_YEAR, start.month, start.day, tzinfo=UTC)
        if next(iter(rrulestr(pattern.to_ical().decode(), dtstart=late)), None) is None:
            raise Endless


def mend_until(rule: Any, start: date) -> None:
    """An end that is a date or a local time is in the event's zone. The library would lose that last day."""
    if not isinstance(start, datetime) or not rule.get("UNTIL"):
        return
    until = rule["UNTIL"][0]
    if not isinstance(until, datetime):
        until = datetime.combine(until, time(23, 59, 59))
    if start.tzinfo and not until.tzinfo and until.year < 9999:
        until = until.replace(tzinfo=start.tzinfo).astimezone(UTC)
    rule["UNTIL"] = [until]
