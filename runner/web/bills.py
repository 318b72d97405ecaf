"""Spend, arranged for the charts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TypeVar

from runner.base.times import now
from runner.ledger.spending import Line

K = TypeVar("K")
MOST_DAYS = 366
COLOURS = 6
_STEEP = 1.5


@dataclass(frozen=True)
class Total:
    usd: float
    """Of the calls with a known price."""
    unpriced: int
    calls: int
    runs: int
    tokens: int


@dataclass(frozen=True)
class Day:
    date: date
    total: Total
    parts: list[tuple[int, float]]
    """Each colour with its dollars, from the bottom up."""


@dataclass(frozen=True)
class Era:
    """A schedule's runs at one commit."""

    schedule: str
    commit: str | None
    first: datetime
    total: Total
    per_run: float | None
    before: float | None
    """What a run cost at the commit before."""

    @property
    def factor(self) -> float | None:
        return self.per_run / self.before if self.per_run is not None and self.before else None

    @property
    def steep(self) -> bool:
        return self.per_run is not None and self.before is not None and self.per_run > self.before * _STEEP


def start_of(days: int) -> datetime:
    return now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days - 1)


def total(lines: list[Line]) -> Total:
    return Total(
        sum(line.usd for line in lines),
        sum(line.unpriced for line in lines),
        sum(line.calls for line in lines),
        sum(line.runs for line in lines),
        sum(line.input_tokens + line.output_tokens for line in lines),
    )


def _grouped(lines: Iterable[Line], key: Callable[[Line], K]) -> dict[K, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return groups


def dearest_first(lines: list[Line], key: Callable[[Line], K]) -> dict[K, Total]:
    totals = {name: total(group) for name, group in _grouped(lines, key).items()}
    return dict(sorted(totals.items(), key=lambda pair: (-pair[1].usd, str(pair[0]))))


def by_day(lines: list[Line], days: int, schedules: Iterable[str | None]) -> list[Day]:
    """The first schedules get a colour each, and the rest share the last."""
    colour = {name: min(place, COLOURS - 1) for place, name in enumerate(schedules)}
    spent, first = _grouped(lines, lambda line: line.first.date()), start_of(days).date()
    found = []
    for day in (first + timedelta(days=offset) for offset in range(days)):
        parts = _grouped(spent[day], lambda line: colour[line.schedule])
        found.append(Day(day, total(spent[day]), sorted((shade, total(part).usd) for shade, part in parts.items())))
    return found


def by_commit(lines: list[Line]) -> dict[str, list[Era]]:
    """Newest first. Commits are compared within a schedule, since each sees another mix of cheap and dear runs."""
    found: dict[str, list[Era]] = defaultdict(list)
    before: dict[str, float] = {}
    in_order = sorted((line for line in lines if line.schedule), key=lambda line: line.first)
    for (schedule, commit), group in _grouped(in_order, lambda line: (str(line.schedule), line.commit)).items():
        whole = total(group)
        per_run = whole.usd / whole.runs if whole.runs and not whole.unpriced else None
        found[schedule].insert(0, Era(schedule, commit, group[0].first, whole, per_run, before.get(schedule)))
        if per_run is not None:
            before[schedule] = per_run
    return found


def rises(eras: dict[str, list[Era]]) -> list[Era]:
    """The few commits that have added the most to a run's cost."""
    steep = [era for of_schedule in eras.values() for era in of_schedule if era.steep]
    return sorted(steep, key=lambda era: (era.before or 0) - (era.per_run or 0))[:3]
