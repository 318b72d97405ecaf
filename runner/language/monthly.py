"""The most that a schedule can cost in its worst day, and in its worst 31 days."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cronsim import CronSim

from runner.core.cron import follows_clock, normalise
from runner.kinds.limits import Budget
from runner.language.ceiling import Ceiling
from runner.language.schedule import Schedule

WINDOW_DAYS = 31
# Weekdays and dates repeat every 28 years, so this span holds every month that there can be.
_START, _DAYS = datetime(2023, 12, 31, 23, 59), 28 * 366  # noqa: DTZ001 - wall time


class Runs(NamedTuple):
    day: int = 0
    month: int = 0


_NO_RUNS = Runs()


@dataclass(frozen=True)
class ScheduleCeiling:
    run: Ceiling
    runs: int
    """In the worst 31 days."""
    day_usd: float
    month: Ceiling


def schedule_ceiling(schedule: Schedule, run: Ceiling, *budgets: Budget, events: Runs = _NO_RUNS) -> ScheduleCeiling:
    """`run` is the workflow's ceiling. The schedule's own budget always applies, and so do any others given."""
    budgets = (schedule.budget, *budgets)
    for budget in budgets:
        run = run.within(budget)
    day_cap, month_cap = (min(b.amounts().get(period, math.inf) for b in budgets) for period in ("day", "month"))
    if not schedule.enabled:
        return ScheduleCeiling(run, 0, 0.0, Ceiling())
    slots = most_slots(schedule)
    runs, day = slots.month + events.month, min(day_cap, (run * (slots.day + events.day)).usd)
    usd = (run * slots.month).usd
    if schedule.cron:
        windows = _windows(tuple(map(normalise, schedule.cron)))
        usd = max(sum(min(day_cap, (run * fires).usd) * days for fires, days in window) for window in windows)
    usd = min(usd + (run * events.month).usd, day * WINDOW_DAYS)
    return ScheduleCeiling(run, runs, min(day, month_cap), Ceiling(run.calls * runs, min(usd, month_cap)))


def most_slots(schedule: Schedule) -> Runs:
    if not schedule.enabled or not schedule.timed:
        return _NO_RUNS
    if schedule.every:
        return Runs(math.ceil(86400 / schedule.every), math.ceil(WINDOW_DAYS * 86400 / schedule.every))
    windows = _windows(tuple(map(normalise, schedule.cron or ())))
    day = max(fires for window in windows for fires, _ in window)
    return Runs(day, max(sum(fires * days for fires, days in window) for window in windows))


def most_slots_with_repeats(schedule: Schedule, zone: ZoneInfo, year: int) -> Runs:
    """With those that fire twice on the day that the clocks go back."""
    slots = most_slots(schedule)
    repeating = [one for one in map(normalise, schedule.cron or ()) if follows_clock(one)]
    if not slots.month or not repeating:
        return slots
    minutes = {minute for expression in repeating for _, minute in _times_of_day(expression)}
    extra = len(minutes) * _hours_repeated(zone, year)
    return Runs(slots.day + extra, slots.month + extra)


@functools.lru_cache(256)
def _hours_repeated(zone: ZoneInfo, year: int) -> int:
    """The most that the clocks go back, in this year and the next."""
    weeks = (datetime(year, 1, 1, tzinfo=zone) + timedelta(weeks=week) for week in range(106))
    offsets = [moment.utcoffset() or timedelta() for moment in weeks]
    return max(0, *(math.ceil((old - new) / timedelta(hours=1)) for old, new in itertools.pairwise(offsets)))


@functools.lru_cache(1024)
def _windows(expressions: tuple[str, ...]) -> set[tuple[tuple[int, int], ...]]:
    """Each different stretch of 31 days, as how many of its days have how many slots."""
    times = [_times_of_day(expression) for expression in expressions]
    count = functools.cache(lambda places: len(set().union(*(times[place] for place in places))))
    windows = set()
    for stretch in _stretches(tuple(expression.split(maxsplit=2)[2] for expression in expressions)):
        days_with: Counter[int] = Counter()
        for places, days in stretch:
            days_with[count(places)] += days
        windows.add(tuple(sorted(days_with.items())))
    return windows


@functools.lru_cache(1024)
def _stretches(day_fields: tuple[str, ...]) -> set[frozenset[tuple[tuple[int, ...], int]]]:
    """How many days match which of the expressions. Those that differ only in the time of day share this work."""
    matching: dict[int, list[int]] = defaultdict(list)
    for place, fields in enumerate(day_fields):
        for day in _days(fields):
            matching[day].append(place)
    places = [tuple(matching.get(day, ())) for day in range(_DAYS)]
    stretches = {tuple(places[start : start + WINDOW_DAYS]) for start in range(_DAYS - WINDOW_DAYS)}
    return {frozenset(Counter(stretch).items()) for stretch in stretches}


def _times_of_day(expression: str) -> set[tuple[int, int]]:
    parsed = CronSim(expression, _START)
    return set(itertools.product(parsed.hours, parsed.minutes))


@functools.lru_cache(1024)
def _days(day_fields: str) -> list[int]:
    days = ((midnight - _START).days for midnight in CronSim(f"0 0 {day_fields}", _START))
    return list(itertools.takewhile(lambda day: day < _DAYS, days))
