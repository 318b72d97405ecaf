"""When a schedule fires.

cronsim matches fields on naive wall time. Clock changes are handled here, because it can return the past
inside a repeated hour.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from runner.core.times import spell_duration

_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELD_SIZES = {"minute": 60, "hour": 24, "day-of-month": 31, "month": 12, "day-of-week": 7}
_ANY_TIME = datetime(2024, 1, 1)  # noqa: DTZ001 - wall time


class Timing(Protocol):
    def after(self, moment: datetime) -> datetime | None:
        """The first slot strictly after `moment`, in UTC."""

    def describe(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Changes when the slots may. It is stored, so its form must stay as it is."""


def slots(timing: Timing, after: datetime) -> Iterator[datetime]:
    while slot := timing.after(after):
        yield slot
        after = slot


@functools.lru_cache(16384)  # lint, the ledger and the clock each go through every schedule in turn
def normalise(expression: str) -> str:
    """The five fields as cronsim reads them. Raises ValueError for what is not standard cron or never fires."""
    fields = _MACROS.get(expression.strip().lower(), expression).lower().split()
    if len(fields) != len(_FIELD_SIZES):
        raise ValueError(f"it needs five fields ({', '.join(_FIELD_SIZES)}) and has {len(fields)}")
    for field, (name, size) in zip(fields, _FIELD_SIZES.items(), strict=True):
        if "/" in field and any(len(step) > 9 or int(step) > size for step in re.findall("/([0-9]+)", field)):
            raise ValueError(f"the step in {field!r} is longer than the {name} field's range")
    fields[4] = re.sub(r"(?<![a-z0-9])(?!sun|0)([a-z]{3}|[0-9])-(?:sun|0)\b", r"\1-7", fields[4])
    minute, hour, day, month, weekday = fields
    # In parts, which many expressions share.
    for part in (f"{minute} * * * *", f"* {hour} * * *", f"* * {day} * {weekday}", f"* * * {month} *"):
        _require_valid(part)
    _require_a_date(day, month, weekday)
    return " ".join(fields)


@functools.lru_cache(1024)
def _require_valid(expression: str) -> None:
    try:
        CronSim(expression, _ANY_TIME)
    except (CronSimError, AssertionError, TypeError, ValueError) as error:  # the last three: a step on `L` or `#`
        name = str(error).removeprefix("Bad ") if isinstance(error, CronSimError) else "day-of-week"
        raise ValueError(f"its {name} field is not valid") from None


@functools.lru_cache(1024)
def _require_a_date(day: str, month: str, weekday: str) -> None:
    try:
        next(CronSim(f"* * {day} {month} {weekday}", _ANY_TIME))
    except (CronSimError, StopIteration):
        raise ValueError("it never fires, as no date matches it") from None


def _wall_times(expression: str, after: datetime) -> Iterator[datetime]:
    """What cronsim gives for the whole expression, from its answers for the parts, which many expressions share."""
    minutes, hours, days = expression.split(" ", 2)
    day = _first_day(days, after.date())
    while day:
        for hour in _values(f"0 {hours} * * *", "hour"):
            for minute in _values(f"{minutes} * * * *", "minute") if (day, hour) >= (after.date(), after.hour) else ():
                if (wall := datetime.combine(day, time(hour, minute))) > after:
                    yield wall
        day = _first_day(days, day + timedelta(days=1))


@functools.lru_cache(1024)
def _first_day(day_fields: str, earliest: date) -> date | None:
    found = next(CronSim(f"0 12 {day_fields}", datetime.combine(earliest, time())), None)
    return found.date() if found else None


@functools.lru_cache(1024)
def _values(expression: str, unit: str) -> list[int]:
    """The hours that match in a day, or the minutes in an hour."""
    end = _ANY_TIME + (timedelta(days=1) if unit == "hour" else timedelta(hours=1))
    walls = CronSim(expression, _ANY_TIME - timedelta(seconds=1))
    return [getattr(wall, unit) for wall in itertools.takewhile(lambda wall: wall < end, walls)]


def instants(wall: datetime, zone: ZoneInfo) -> list[datetime]:
    """When the zone's clocks show this time: never in a gap, twice in a repeated hour."""
    if (offset := zone.utcoffset(wall.replace(fold=0))) is not None and offset == zone.utcoffset(wall.replace(fold=1)):
        return [(wall - offset).replace(tzinfo=UTC)]
    readings = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(moment for moment in readings if moment.astimezone(zone).replace(tzinfo=None) == wall)


def follows_clock(expression: str) -> bool:
    return any(field.startswith("*") for field in expression.split()[:2])


@dataclass(frozen=True)
class Cron:
    expressions: tuple[str, ...]
    """Each as `normalise` gives it."""
    zone: ZoneInfo

    def after(self, moment: datetime) -> datetime | None:
        return min(filter(None, (self._next(expression, moment) for expression in self.expressions)), default=None)

    def describe(self) -> str:
        words = "; ".join(CronSim(expression, _ANY_TIME).explain() for expression in self.expressions)
        return f"{words} ({self.zone.key})"

    @property
    def fingerprint(self) -> str:
        return f"{'; '.join(sorted(set(self.expressions)))} in {self.zone.key}"

    def _next(self, expression: str, moment: datetime) -> datetime | None:
        local = moment.astimezone(self.zone)
        # Inside a repeated hour, wall times that look past still have their second turn to come.
        repeated = local.replace(fold=1).astimezone(UTC) - local.replace(fold=0).astimezone(UTC)
        upcoming: list[datetime] = []
        for wall in _wall_times(expression, local.replace(tzinfo=None, fold=0) - repeated):
            fires = instants(wall, self.zone) if follows_clock(expression) else [self._once(wall)]
            upcoming += [fire for fire in fires if fire > moment]
            if fires and fires[0] > moment:
                break
        return min(upcoming, default=None)

    def _once(self, wall: datetime) -> datetime:
        while not (found := instants(wall, self.zone)):
            wall += timedelta(minutes=1)
        return found[0]


@dataclass(frozen=True)
class Every:
    """Counted from the Unix epoch, so that every machine agrees on the slots."""

    seconds: int

    def after(self, moment: datetime) -> datetime:
        return datetime.fromtimestamp((moment.timestamp() // self.seconds + 1) * self.seconds, UTC)

    def describe(self) -> str:
        return f"Every {spell_duration(self.seconds)}"

    @property
    def fingerprint(self) -> str:
        return f"every {self.seconds}"
