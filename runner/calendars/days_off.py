"""A timing with whole days left out: dates, public holidays and the days of a calendar's events."""

import functools
import hashlib
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from time import monotonic
from zoneinfo import ZoneInfo

from runner.content.values import plural
from runner.core.cron import Timing
from runner.core.errors import CronographError
from runner.core.files import decode

MAX_CALENDAR_BYTES = 5_000_000
"""Limit: A calendar file under a schedule's `except` may be up to {:size}. A larger one is an `except` error."""
_LONGEST_BREAK = timedelta(days=5 * 366)
"""Limit: If `except` leaves out every slot for {:time} on end, the schedule has no next slot."""
_KEEP_FAULT_SECONDS = 3600
_DAY, _SECOND = timedelta(days=1), timedelta(seconds=1)


class UnusableCalendar(CronographError):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"The calendar {name} cannot be used: {why}.", "Export it again as an .ics file.")


@dataclass(frozen=True)
class Calendar:
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "Calendar":
        """Raises CronographError."""
        try:
            about = path.stat()
            if not path.is_file():
                raise UnusableCalendar(path.name, "it is not a file")
            if about.st_size > MAX_CALENDAR_BYTES:
                raise UnusableCalendar(path.name, f"it is over {MAX_CALENDAR_BYTES // 10**6} MB")
            return _read(path, about.st_mtime_ns, about.st_size)
        except OSError as error:
            raise UnusableCalendar(path.name, str(error.strerror).lower()) from None

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def days(self, year: int, zone: ZoneInfo) -> frozenset[date]:
        """Those that an event takes up any part of. Raises CronographError."""
        # A fault is kept for a while too, since finding it can take a minute and the daemon asks every second.
        key = (self, year, zone.key)
        if key in _faults and monotonic() < _faults[key][0]:
            raise _faults[key][1].with_traceback(None)
        try:
            return _event_days(*key)
        except UnusableCalendar as error:
            _faults[key] = (monotonic() + _KEEP_FAULT_SECONDS, error)
            raise


_faults: dict[tuple[Calendar, int, str], tuple[float, UnusableCalendar]] = {}


@dataclass(frozen=True)
class Except:
    timing: Timing
    zone: ZoneInfo
    dates: frozenset[date]
    holidays: tuple[str, ...]
    calendars: tuple[Calendar, ...]

    def after(self, moment: datetime) -> datetime | None:
        """None if no slot is left in five years, since a calendar can take every day."""
        first = slot = self.timing.after(moment)
        while first and slot and slot - first < _LONGEST_BREAK:
            if not self._is_off(day := slot.astimezone(self.zone).date()):
                return slot
            midnight = datetime.combine(day + _DAY, time(), self.zone).astimezone(slot.tzinfo)
            slot = self.timing.after(max(slot, midnight - _SECOND))
        return None

    def describe(self) -> str:
        dates = sorted(map(str, self.dates))
        parts = [f"holidays in {code}" for code in self.holidays] + [f"days in {one.name}" for one in self.calendars]
        parts += dates if len(dates) <= 2 else [plural(len(dates), "date")]
        return f"{self.timing.describe()}, except {', '.join(parts)}"

    @property
    def fingerprint(self) -> str:
        parts = sorted({*map(str, self.dates), *self.holidays, *(one.digest for one in self.calendars)})
        digest = hashlib.sha256(" ".join([self.zone.key, *parts]).encode()).hexdigest()
        return f"{self.timing.fingerprint} except {digest[:16]}"

    def _is_off(self, day: date) -> bool:
        return (
            day in self.dates
            or any(day in _holidays(code, day.year) for code in self.holidays)
            or any(day in calendar.days(day.year, self.zone) for calendar in self.calendars)
        )


@functools.lru_cache(4096)
def _holidays(code: str, year: int) -> frozenset[date]:
    import holidays

    country, _, part = code.partition("-")
    try:
        return frozenset(holidays.country_holidays(country, subdiv=part or None, years=year))
    except NotImplementedError:
        hint = "Install the version that constraints.txt names."
        raise CronographError(f"The installed version of `holidays` does not know {code}.", hint) from None


@functools.lru_cache(64)
def _read(path: Path, modified: int, size: int) -> Calendar:
    data = path.read_bytes()
    try:
        text = decode(data)
    except UnicodeDecodeError:
        text = decode(data.decode("latin-1").encode())  # only the dates matter
    if not text.lstrip().upper().startswith("BEGIN:VCALENDAR") or "END:VCALENDAR" not in text.upper():
        raise UnusableCalendar(path.name, "it is not a whole iCalendar file")
    return Calendar(path.name, text)


@functools.lru_cache(4096)
def _event_days(calendar: Calendar, year: int, zone: str) -> frozenset[date]:
    from runner.calendars.reading import events_on
    from runner.core.deadline import Deadline

    first, last = date(year, 1, 1), date(year, 12, 31)
    try:
        agenda = events_on(calendar.text, first, last, zone, Deadline())
    except CronographError as error:
        raise UnusableCalendar(calendar.name, error.message) from None
    if lost := [warning for warning in agenda.warnings if warning.startswith("skipped ")]:
        raise UnusableCalendar(calendar.name, f"it has {lost[0].removeprefix('skipped ')}")
    days: set[date] = set()
    for event in agenda.events:
        start, end = datetime.fromisoformat(event.start), datetime.fromisoformat(event.end)
        begins, ends = max(first, start.date()), min(last, max(start, end - _SECOND).date())
        days.update(begins + _DAY * ahead for ahead in range((ends - begins).days + 1))
    return frozenset(days)
