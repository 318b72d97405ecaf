"""The most that a schedule can cost in its worst day, and in its worst 31 days."""

import functools
import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from cronsim import CronSim

from runner.core.cron import normalise
from runner.kinds.limits import Budget
from runner.language.ceiling import Ceiling
from runner.language.schedule import Schedule

_WINDOW_DAYS = 31
# Weekdays and dates repeat every 28 years, so this span holds every month that there can be.
_START, _DAYS = datetime(2023, 12, 31, 23, 59), 28 * 366  # noqa: DTZ001 - wall time


@dataclass(frozen=True)
class ScheduleCeiling:
    run: Ceiling
    runs: int
    """In the worst 31 days."""
    day_usd: float
    month: Ceiling


def schedule_ceiling(schedule: Schedule, run: Ceiling, *budgets: Budget) -> ScheduleCeiling:
    """`run` is the workflow's ceiling. The schedule's own budget always applies, and so do any others given."""
    budgets = (schedule.budget, *budgets)
    for budget in budgets:
        run = run.within(budget)
    day_cap, month_cap = (min(b.amounts().get(period, math.inf) for b in budgets) for period in ("day", "month"))
    if not schedule.enabled:
        return ScheduleCeiling(run, 0, 0.0, Ceiling())
    if schedule.every:
        runs = math.ceil(_WINDOW_DAYS * 86400 / schedule.every)
        day = min(day_cap, (run * math.ceil(86400 / schedule.every)).usd)
        usd = min((run * runs).usd, day * _WINDOW_DAYS)
    else:
        windows = _windows(tuple(map(normalise, schedule.cron or ())))
        runs = max(sum(fires * days for fires, days in window) for window in windows)
        day = max(min(day_cap, (run * fires).usd) for window in windows for fires, _ in window)
        usd = max(sum(min(day_cap, (run * fires).usd) * days for fires, days in window) for window in windows)
    return ScheduleCeiling(run, runs, min(day, month_cap), Ceiling(run.calls * runs, min(usd, month_cap)))


@functools.lru_cache(1024)
def _windows(expressions: tuple[str, ...]) -> set[tuple[tuple[int, int], ...]]:
    """Each different stretch of 31 days, as how many of its days have how many slots."""
    times = [_times_of_day(expression) for expression in expressions]
    matching: dict[int, list[int]] = defaultdict(list)
    for place, expression in enumerate(expressions):
        for day in _days(expression.split(maxsplit=2)[2]):
            matching[day].append(place)
    count = functools.cache(lambda places: len(set().union(*(times[place] for place in places))))
    fires = [count(tuple(matching.get(day, ()))) for day in range(_DAYS)]
    stretches = {tuple(fires[start : start + _WINDOW_DAYS]) for start in range(_DAYS - _WINDOW_DAYS)}
    return {tuple((n, stretch.count(n)) for n in sorted(set(stretch))) for stretch in stretches}


def _times_of_day(expression: str) -> set[tuple[int, int]]:
    parsed = CronSim(expression, _START)
    return set(itertools.product(parsed.hours, parsed.minutes))


@functools.lru_cache(1024)
def _days(day_fields: str) -> list[int]:
    days = ((midnight - _START).days for midnight in CronSim(f"0 0 {day_fields}", _START))
    return list(itertools.takewhile(lambda day: day < _DAYS, days))
