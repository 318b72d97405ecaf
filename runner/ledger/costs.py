"""Spend, summed."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from runner.ledger.tables import calls, runs

_DAY_MICROSECONDS = 86_400_000_000
_MOST_SLOTS = 200
GROUPINGS: dict[str, sa.ColumnElement[Any]] = {
    # As an expression, or SQLite walks every call there is to get them in the order of the schedules' index.
    "schedule": calls.c.schedule + sa.literal_column("''", sa.Text),
    "workflow": runs.c.workflow,
    "model": calls.c.model,
    "node": runs.c.workflow + "/" + calls.c.node,
    "commit": runs.c.commit,
    "day": sa.type_coerce(calls.c.at, sa.BigInteger) // sa.literal_column(str(_DAY_MICROSECONDS), sa.BigInteger),
}


@dataclass(frozen=True)
class Spend:
    name: str | None
    runs: int
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    """None if any of the calls has no known price."""
    known_cost_usd: float
    unpriced_calls: int


def spend(connection: sa.Connection, by: str, since: datetime | None = None) -> list[Spend]:
    """Days (in UTC) come in order, and anything else dearest first."""
    group = GROUPINGS[by]
    query = (
        sa.select(
            group,
            sa.func.count(calls.c.run_id.distinct()),
            sa.func.count(),
            sa.func.sum(calls.c.input_tokens),
            sa.func.sum(calls.c.output_tokens),
            sa.func.sum(calls.c.cost_usd),
            sa.func.count(calls.c.cost_usd),
        )
        .select_from(calls.join(runs) if by in ("workflow", "node", "commit") else calls)
        .where(calls.c.answered, calls.c.at >= (since or datetime.fromtimestamp(0, UTC)))
        .group_by(group)
    )
    rows = []
    for name, run_count, call_count, tokens_in, tokens_out, usd, priced in connection.execute(query):
        label = datetime.fromtimestamp(int(name) * 86400, UTC).date().isoformat() if by == "day" else name
        known, unpriced = round(usd or 0.0, 12), call_count - priced
        cost = None if unpriced else known
        rows.append(Spend(label, run_count, call_count, int(tokens_in), int(tokens_out), cost, known, unpriced))
    return sorted(rows, key=lambda row: (0 if by == "day" else -row.known_cost_usd, row.name or ""))


def paid_slots(connection: sa.Connection, schedule: str, commit: str | None, until: datetime) -> list[bool]:
    """For each of a commit's latest slots, whether it cost anything."""
    query = sa.select(runs.c.commit, runs.c.due, runs.c.finished, runs.c.reason, runs.c.known_cost_usd)
    query = query.where(runs.c.schedule == schedule, runs.c.created < until)
    latest = query.order_by(runs.c.created.desc()).limit(_MOST_SLOTS).subquery()
    # A slot that was missed, or that a budget stopped, says nothing of what the commit would spend.
    counted = (latest.c.commit == commit, latest.c.due.is_not(None), latest.c.finished.is_not(None))
    could_run = sa.func.coalesce(latest.c.reason, "").not_in(("missed", "budget"))
    return [usd > 0 for usd in connection.scalars(sa.select(latest.c.known_cost_usd).where(*counted, could_run))]
