"""A schedule fires at a time of day that a clock change skips or repeats.

The message gives the date of the next such change.
"""

import contextlib
import functools
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim

from runner.core.cron import follows_clock, instants, normalise
from runner.core.times import now
from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems
from runner.lint.rules.timezone import is_zone

STAGE = "warning"
_DAYS_AHEAD = 400
APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    name = schedule.timezone or (context.settings.timezone if context.settings else None)
    for place, written in enumerate(schedule.cron or ()) if name and is_zone(name) else ():
        with contextlib.suppress(ValueError):  # `cron` reports it
            if message := _odd_slot(normalise(written), ZoneInfo(name or "UTC")):
                hint = "Pick another hour, or accept it with `# cronograph: ignore[dst]` on this line."
                yield Problem(("cron", place), message, hint)


@functools.lru_cache(1024)
def _odd_slot(expression: str, zone: ZoneInfo) -> str | None:
    for day in () if follows_clock(expression) else _days_of_change(zone):
        for wall in CronSim(expression, day - timedelta(days=1)):
            if wall > day + timedelta(days=2):
                break
            if (times := len(instants(wall, zone))) != 1:
                what = (
                    "comes twice, so it fires the first time"
                    if times
                    else "is skipped, so it fires right after the gap"
                )
                return f"On {wall:%Y-%m-%d} the clocks change in {zone.key} and {wall:%H:%M} {what}."
    return None


@functools.cache
def _days_of_change(zone: ZoneInfo) -> list[datetime]:
    """As wall times, to within a day."""
    today = now().replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=UTC)
    days = [today + timedelta(days=ahead) for ahead in range(_DAYS_AHEAD)]
    offsets = [day.astimezone(zone).utcoffset() for day in days]
    return [
        day.replace(tzinfo=None)
        for day, before, after in zip(days, offsets, offsets[1:], strict=False)
        if before != after
    ]
