"""Each schedule as it stands: its file, with what the ledger knows of it."""

import functools
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from runner.core.errors import CronographError
from runner.core.times import iso, now
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.ledger import actions, listing, records, schedules, spending
from runner.ledger.state import State
from runner.records.budgets import Limit
from runner.records.run import Action, RunRecord


@dataclass(frozen=True)
class Standing:
    name: str
    workflow: str
    when: str
    enabled: bool
    paused: bool
    next: datetime | None
    """In the schedule's time zone."""
    last: RunRecord | None
    month_usd: float | None
    month_budget_usd: float | None
    last_action: Action | None
    """The latest pause or resume."""

    def as_json(self) -> dict[str, Any]:
        last = self.last and {key: getattr(self.last, key) for key in ("id", "status", "due", "finished")}
        acted = asdict(self.last_action) if self.last_action else None
        return vars(self) | {"next": iso(self.next) if self.next else None, "last": last, "last_action": acted}


def outlook(schedule: Schedule, settings: Settings, moment: datetime, *, paused: bool) -> tuple[str, datetime | None]:
    """What starts it, and its next slot. A calendar that fails in this year must not hide the other schedules."""
    when = schedule.when(settings)
    try:
        return when, schedule.timing(settings).after(moment) if schedule.enabled and not paused else None
    except CronographError as error:
        return f"{when}. {error.message}", None


def overview(state: State, repo: Repo) -> list[Standing]:
    moment, standings = now(), []
    with spending.reading(state.database) as connection:
        spent_since = functools.cache(lambda start: spending.by_schedule(connection, start))
        paused = {name for name, row in schedules.every(connection).items() if row.paused}
        for name in repo.schedule_paths:
            schedule = repo.schedule(name)
            zone = schedule.zone(repo.settings)
            when, upcoming = outlook(schedule, repo.settings, moment, paused=name in paused)
            last = listing.find(connection, limit=1, schedule=name)
            month = spent_since(Limit("schedule", name, "month", 0, zone).period_start(moment)).get(name)
            standings.append(
                Standing(
                    name=name,
                    workflow=schedule.workflow,
                    when=when,
                    enabled=schedule.enabled,
                    paused=name in paused,
                    next=upcoming.astimezone(zone) if upcoming else None,
                    last=records.summary(last[0]) if last else None,
                    month_usd=0.0 if not month else None if month.unpriced else round(month.usd, 12),
                    month_budget_usd=schedule.budget.month,
                    last_action=next(iter(actions.of_schedule(connection, name, 1)), None),
                )
            )
    return standings
