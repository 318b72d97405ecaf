"""Spend, arranged for the charts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TypeVar

from runner.core.errors import Refused
from runner.core.times import now
from runner.ledger.costs import read_labels
from runner.ledger.spend_totals import Sums
from runner.ledger.spending import Line
from runner.records.costs import month_span

K = TypeVar("K")
MOST_DAYS = 366
"""Limit: The cost page and `GET /api/cost` cover up to {} days at a time."""
COLOURS = 6
_FEWEST_SLOTS = 10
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
class Rate:
    """Dollars at one commit, and at the last one before it where they were known."""

    usd: float | None
    before: float | None

    @property
    def factor(self) -> float | None:
        return self.usd / self.before if self.usd is not None and self.before else None

    @property
    def steep(self) -> bool:
        return self.usd is not None and self.before is not None and self.usd > self.before * _STEEP

    @property
    def added(self) -> float:
        return self.usd - self.before if self.usd is not None and self.before is not None else 0


@dataclass(frozen=True)
class Era:
    """A schedule's runs at one commit."""

    schedule: str
    commit: str | None
    first: datetime
    total: Total
    per_run: Rate
    per_day: Rate

    @property
    def steep(self) -> bool:
        return self.per_run.steep or self.per_day.steep


def start_of(days: int) -> datetime:
    return now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days - 1)


def period(days: int | None, month: str | None) -> tuple[datetime, datetime]:
    """From one UTC midnight to another. Raises Refused."""
    if days and month is not None:
        raise Refused("`days` and `month` both choose the period.", "Give one of them.")
    return (start_of(days or 30), start_of(0)) if month is None else month_span(month)


def recent_months() -> list[date]:
    """This one and the two before it, oldest first."""
    months = [now().date().replace(day=1)]
    for _ in range(2):
        months.insert(0, (months[0] - timedelta(days=1)).replace(day=1))
    return months


def total(lines: Collection[Line | Sums]) -> Total:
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


def by_label(lines: list[Line]) -> dict[str, dict[str | None, Total]]:
    """For each label that any of them has. None stands for the runs without it."""

    def by_value(name: str) -> dict[str | None, Total]:
        return dearest_first(lines, lambda line: read_labels(line.labels).get(name))

    names = {name for stored in {line.labels for line in lines} for name in read_labels(stored)}
    return {name: by_value(name) for name in sorted(names)}


def by_day(lines: list[Line], first: date, days: int, schedules: Iterable[str | None]) -> list[Day]:
    """The first schedules get a colour each, and the rest share the last."""
    colour = {name: min(place, COLOURS - 1) for place, name in enumerate(schedules)}
    spent = _grouped(lines, lambda line: line.first.date())
    found = []
    for day in (first + timedelta(days=offset) for offset in range(days)):
        parts = _grouped(spent[day], lambda line: colour[line.schedule])
        found.append(Day(day, total(spent[day]), sorted((shade, total(part).usd) for shade, part in parts.items())))
    return found


def by_commit(
    lines: list[Line],
    slots_a_day: Callable[[str, str | None], float | None],
    paid_slots: Callable[[str, str | None, datetime], list[bool]],
    until: datetime,
) -> dict[str, list[Era]]:
    """Newest first. Commits are compared within a schedule, since each sees another mix of cheap and dear runs.

    A day's cost comes from how often the commit fires. What was really spent in the few hours or days that a commit
    lasts would mostly tell whether a night or a weekend fell in them.
    """
    found: dict[str, list[Era]] = defaultdict(list)
    in_order = sorted((line for line in lines if line.schedule), key=lambda line: line.first)
    for schedule, own in _grouped(in_order, lambda line: str(line.schedule)).items():
        commits = _grouped(own, lambda line: line.commit)
        ends = [*(group[0].first for group in commits.values()), until][1:]
        paid = {commit: paid_slots(schedule, commit, end) for commit, end in zip(commits, ends, strict=True)}
        alike: dict[float | None, list[bool]] = defaultdict(list)
        for commit in commits:
            alike[slots_a_day(schedule, commit)] += paid[commit]
        run_before = day_before = None
        for commit, group in commits.items():
            whole, slots = total(group), slots_a_day(schedule, commit)
            # With few slots, chance would make a rise, so it is judged with all the commits that fire as often.
            sample = paid[commit] if len(paid[commit]) >= _FEWEST_SLOTS else alike[slots]
            share = sum(sample) / len(sample) if any(sample) else 1
            per_run = whole.usd / whole.runs if whole.runs and not whole.unpriced else None
            per_day = per_run * slots * share if per_run is not None and slots else None
            rates = Rate(per_run, run_before), Rate(per_day, day_before)
            found[schedule].insert(0, Era(schedule, commit, group[0].first, whole, *rates))
            run_before = run_before if per_run is None else per_run
            day_before = day_before if per_day is None else per_day
    return found


def rises(eras: dict[str, list[Era]]) -> list[Era]:
    """The few commits that have added the most to the cost of a day or a run."""
    steep = [era for of_schedule in eras.values() for era in of_schedule if era.steep]
    return sorted(steep, key=lambda era: -max(era.per_day.added, era.per_run.added))[:3]
