"""Finds and counts runs and their parts, for lists, pages and metrics."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.ledger.runs import RunRow
from runner.ledger.tables import approvals, calls, outbox, runs, tool_calls
from runner.records.run import TRIALS

_SLOTS_SEARCHED = 200


class Page(NamedTuple):
    rows: list[RunRow]
    more: bool


def page(connection: sa.Connection, limit: int, **filters: Any) -> Page:
    """With the filters of `find`. Runs that are added meanwhile do not shift the pages."""
    rows = find(connection, limit=limit + 1, **filters)
    return Page(rows[:limit], len(rows) > limit)


def find(
    connection: sa.Connection,
    *,
    limit: int,
    schedule: str | None = None,
    workflow: str | None = None,
    statuses: Collection[str] = (),
    before: RunRow | None = None,
    since: datetime | None = None,
    briefs: bool = False,
    scheduled_only: bool = False,
    no_trials: bool = False,
) -> list[RunRow]:
    """Newest first. `briefs` leaves out those that are known to have none."""
    conditions = [
        runs.c.schedule == schedule if schedule else None,
        runs.c.workflow == workflow if workflow else None,
        runs.c.finished >= since if since else None,
        runs.c.brief.is_distinct_from("") if briefs else None,
        runs.c.schedule.is_not(None) if scheduled_only else None,
        runs.c.trigger.not_in(TRIALS) if no_trials else None,
    ]
    query = runs.select().where(*(condition for condition in conditions if condition is not None))
    query = query.order_by(runs.c.created.desc(), runs.c.id.desc()).limit(limit)
    if before:
        query = query.where(
            runs.c.created <= before.created, (runs.c.created < before.created) | (runs.c.id < before.id)
        )
    # An index gives each status in order, but not several together.
    queries = [query.where(runs.c.status == status) for status in set(statuses)] or [query]
    rows = [row for one in queries for row in connection.execute(one)]
    return sorted(rows, key=lambda row: (row.created, row.id), reverse=True)[:limit]


def has_run(connection: sa.Connection, column: str, name: str) -> bool:
    query = sa.select(runs.c.id).where(runs.c[column] == name).limit(1)
    return "\0" not in name and connection.scalar(query) is not None  # PostgreSQL refuses to compare a NUL


def questions(connection: sa.Connection, limit: int) -> list[sa.Row[Any]]:
    """The approvals that wait, with their runs' names. The first expires first."""
    waiting = sa.select(runs.c.id).where(runs.c.status == "waiting")
    query = sa.select(approvals, runs.c.schedule, runs.c.workflow).select_from(approvals.join(runs))
    query = query.where(approvals.c.run_id.in_(waiting), approvals.c.decision.is_(None))
    return list(connection.execute(query.order_by(approvals.c.expires).limit(limit)))


def calls_of(connection: sa.Connection, run_id: str) -> list[sa.Row[Any]]:
    columns = (column for column in calls.c if column.name != "reply")
    return list(connection.execute(sa.select(*columns).where(calls.c.run_id == run_id).order_by(calls.c.id)))


def tool_calls_of(connection: sa.Connection, run_id: str) -> list[sa.Row[Any]]:
    return list(connection.execute(tool_calls.select().where(tool_calls.c.run_id == run_id).order_by(tool_calls.c.id)))


def lost_a_delivery(connection: sa.Connection, run_id: str) -> bool:
    return "failed" in connection.scalars(sa.select(outbox.c.status).where(outbox.c.run_id == run_id)).all()


def lateness(connection: sa.Connection, schedule: str) -> float | None:
    """Seconds from the latest slot that the clock started to its start."""
    slots = sa.select(runs.c.due, runs.c.started, runs.c.trigger).where(
        runs.c.schedule == schedule, runs.c.due.is_not(None)
    )
    latest = slots.order_by(runs.c.due.desc()).limit(_SLOTS_SEARCHED).subquery()
    query = sa.select(latest).where(latest.c.started.is_not(None), latest.c.trigger == "schedule")
    run = connection.execute(query.order_by(latest.c.due.desc()).limit(1)).first()
    return (run.started - run.due).total_seconds() if run else None


def run_counts(connection: sa.Connection) -> dict[tuple[str, str], int]:
    query = sa.select(runs.c.schedule, runs.c.status, sa.func.count()).group_by(runs.c.schedule, runs.c.status)
    return {(schedule or "", status): count for schedule, status, count in connection.execute(query)}


def unsent(connection: sa.Connection) -> dict[str, tuple[int, datetime]]:
    """For `pending` and `failed`: how many messages, and when the oldest was made."""
    query = sa.select(outbox.c.status, sa.func.count(), sa.func.min(outbox.c.created))
    query = query.where(outbox.c.status.in_(("pending", "failed"))).group_by(outbox.c.status)
    return {status: (count, oldest) for status, count, oldest in connection.execute(query)}
