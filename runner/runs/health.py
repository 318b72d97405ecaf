"""What the end of a run says about its schedule, and which alerts follow."""

import json
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.content.values import shorten
from runner.core.errors import RunError
from runner.core.times import iso, now, spell_duration
from runner.language.schedule import Schedule
from runner.ledger import approvals, runs, schedules
from runner.outbox.alerts import Address, Alert, raise_alert
from runner.records.budgets import Limit, OverBudget
from runner.records.run import ANSWERED
from runner.runs.spend_drift import drift_of

_REMIND_AFTER = timedelta(hours=6)


def alert(connection: sa.Connection, run: runs.RunRow, to: list[Address] | None = None, **fields: Any) -> bool:
    """About a run, to its own alert targets unless `to` names others."""
    lines = (*fields.pop("lines", ()), f"See: cronograph runs show {run.id}")
    addresses = run.alert if to is None else to
    return raise_alert(connection, Alert(schedule=run.schedule, run=run.id, lines=lines, **fields), addresses)


def failed(connection: sa.Connection, run: runs.RunRow, error: RunError) -> None:
    """The first failure alerts, and one every six hours while the schedule goes on failing."""
    if isinstance(error, OverBudget):
        budget_spent(connection, run.schedule, error.limit, run.alert, str(error))
        return
    last = schedules.locked(connection, run.schedule).failure_alerted
    if last is None or now() - last >= _REMIND_AFTER:
        title = f"{run.schedule} {'is still failing' if last else 'failed'}"
        reason = f"At {error.node}: {error}" if error.node else str(error)
        if alert(connection, run, kind="failure", about=f"{run.id}/{run.attempt}", title=title, lines=[reason]):
            schedules.put(connection, run.schedule, failure_alerted=now())


def stop_mark(limit: Limit) -> str:
    """Stays the same until the period ends or the budget is changed. A run budget alerts once a day."""
    return f"{limit} {limit.usd} {iso(limit.period_start(now()))}"


def budget_spent(connection: sa.Connection, schedule: str, limit: Limit, addresses: Any, detail: str) -> None:
    schedules.locked(connection, schedule)
    outlook = ""
    if limit.period != "run":
        schedules.put(connection, schedule, budget_stop=stop_mark(limit))
        outlook = f"Slots are skipped until the {limit.period} ends or the budget is raised."
    # Schedules that share a day's or month's budget share its alert.
    about = f"{schedule}/{stop_mark(limit)}" if limit.period == "run" else stop_mark(limit)
    spent = Alert(kind="budget", about=about, title=f"The {limit} is spent", lines=(detail, outlook), schedule=schedule)
    raise_alert(connection, spent, addresses)


def ended_well(connection: sa.Connection, run: runs.RunRow, schedule: Schedule, *, empty: bool) -> None:
    known = schedules.locked(connection, run.schedule)
    if known.failure_alerted:
        alert(connection, run, kind="recovery", about=f"{run.id}/{run.attempt}", title=f"{run.schedule} has recovered")
    empty_since = (known.empty_since or now()) if empty else None
    limit = schedule.alert_after_empty
    if empty_since and limit and (now() - empty_since).total_seconds() >= limit:
        title = f"{run.schedule} has found nothing new for {spell_duration(limit)}"
        hint = "Its sources answer, but may have stopped publishing, or its filters may be too narrow."
        alert(connection, run, kind="quiet", about=f"{run.schedule}/{empty_since}", title=title, lines=[hint])
    if known.failure_alerted or known.empty_since != empty_since:
        schedules.put(connection, run.schedule, failure_alerted=None, empty_since=empty_since)


def check_spend(connection: sa.Connection, run_id: str) -> None:
    """For a run that has ended. The first that costs too much alerts, and no other until one has cost the usual."""
    run = runs.get(connection, run_id)
    if not run.known_cost_usd:
        return
    alerted = schedules.locked(connection, run.schedule).spend_alerted
    if not (drift := drift_of(connection, run)):
        if alerted and run.status in ANSWERED and not run.unpriced_calls:
            schedules.put(connection, run.schedule, spend_alerted=None)
    elif not alerted:
        title = f"{run.schedule} cost {drift.times:.1f} times its usual"
        if alert(connection, run, kind="spend", about=run.id, title=title, lines=drift.lines):
            schedules.put(connection, run.schedule, spend_alerted=True)


def waits(connection: sa.Connection, run: runs.RunRow) -> None:
    for approval in approvals.unanswered(connection, run.id):
        lines = [
            shorten(approval.question["message"], 500),
            f"Answer by {iso(approval.expires)} with: cronograph approve {run.id}, or cronograph reject {run.id}",
        ]
        if "tool" in approval.question:
            lines.insert(1, shorten(json.dumps(approval.question["candidate"], ensure_ascii=False), 500))
        title = f"{run.schedule} is waiting for approval at {approval.node}"
        alert(connection, run, kind="approval", about=f"{run.id}/{approval.id}", title=title, lines=lines)
