"""A schedule as the pages show it."""

import functools
from dataclasses import dataclass
from datetime import datetime, tzinfo

import sqlalchemy as sa

from runner.core.times import now
from runner.language.schedule import Schedule
from runner.ledger import listing, schedules, spending
from runner.ledger.runs import RunRow
from runner.records.budgets import Limit
from runner.records.run import ACTIVE, GOOD
from runner.runs.overview import outlook
from runner.web import cost_report
from runner.web.site import Site

STRIP = 24


@dataclass(frozen=True)
class Card:
    schedule: Schedule
    when: str
    zone: tzinfo
    paused: bool
    next: datetime | None
    recent: list[RunRow]
    """Newest first."""
    month: cost_report.Total
    failure: RunRow | None
    """The latest run that ended by itself, if it failed, was skipped or lost a delivery."""
    places = STRIP


def cards(site: Site, connection: sa.Connection, names: list[str]) -> list[Card]:
    """Those that are enabled come first."""
    known, found = schedules.every(connection), []
    spent_since = functools.cache(lambda start: spending.by_schedule(connection, start))
    for name in names:
        assert site.live
        schedule, settings = site.live.repo.schedule(name), site.live.repo.settings
        zone = schedule.zone(settings)
        paused = name in known and known[name].paused
        spent = spent_since(month_start(zone)).get(name)
        month = cost_report.total([spent] if spent else [])
        when, upcoming = outlook(schedule, settings, now(), paused=paused)
        recent = listing.page(connection, STRIP, schedule=name).rows
        failure = _latest_failure(connection, recent) if schedule.enabled else None
        found.append(Card(schedule, when, zone, paused, upcoming, recent, month, failure))
    return sorted(found, key=lambda card: not card.schedule.enabled)


def _latest_failure(connection: sa.Connection, recent: list[RunRow]) -> RunRow | None:
    last = next((run for run in recent if run.status not in (*ACTIVE, "cancelled") and run.reason != "overlap"), None)
    return last if last and (last.status not in GOOD or listing.lost_a_delivery(connection, last.id)) else None


def month_start(zone: tzinfo) -> datetime:
    """As budgets count it."""
    return Limit("policy", "", "month", 0, zone).period_start(now())
