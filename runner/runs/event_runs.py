"""Queues the run that an event asks for. Each function needs the schedule's lock."""

from typing import Any

import sqlalchemy as sa

from runner.core import events as log
from runner.core.times import iso, now
from runner.ledger import events, runs
from runner.outbox.alerts import Alert, addresses_of, raise_alert
from runner.records.budgets import Limit
from runner.runs.admission import Live


def is_past_max_runs(connection: sa.Connection, live: Live, name: str) -> bool:
    """If it is, it alerts, once in that day."""
    schedule, settings = live.repo.schedule(name), live.repo.settings
    if not schedule.max_runs:
        return False
    most, today = schedule.max_runs.day, Limit("schedule", name, "day", 0, schedule.zone(settings)).period_start(now())
    if events.count_since(connection, name, today) < most:
        return False
    title = f"{name} has reached its `max_runs` of {most} a day"
    lines = ("Events start no more runs until the day ends or `max_runs` is raised.",)
    alert = Alert(kind="budget", about=f"{name}/max_runs {most} {iso(today)}", title=title, lines=lines, schedule=name)
    raise_alert(connection, alert, addresses_of(schedule, settings))
    log.warning("event.past_max_runs", schedule=name, most=most)
    return True


def queue(connection: sa.Connection, **columns: Any) -> str:
    run_id = runs.add(connection, status="queued", deadline_open=True if columns["deliver_within"] else None, **columns)
    log.info("event.accepted", id=run_id, schedule=columns["schedule"], trigger=columns["trigger"])
    return run_id
