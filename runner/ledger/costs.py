"""Spend, summed."""

import functools
import json
import operator
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from runner.content.values import shorten
from runner.core.errors import Refused
from runner.kinds.fields import NAME_PATTERN
from runner.ledger.tables import calls, runs
from runner.records.costs import Spend

LABELS = sa.type_coerce(calls.c.labels, sa.Text)
"""As they are stored. Calls are summed by the whole text, which takes no JSON function of either database."""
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


def label_of(by: str) -> str | None:
    """The label that a grouping names, if it is by one. Raises Refused if it is no grouping."""
    if by in GROUPINGS:
        return None
    if not (by.startswith("label:") and re.fullmatch(NAME_PATTERN, name := by.removeprefix("label:"))):
        hint = f"Choose {', '.join(GROUPINGS)} or a label, as in label:team."
        raise Refused(f"Spend cannot be grouped by {shorten(by, 40)!r}.", hint)
    return name


@functools.lru_cache(4096)
def read_labels(stored: str | None) -> dict[str, str]:
    return dict(json.loads(stored or "{}"))


def spend(
    connection: sa.Connection, by: str, since: datetime | None = None, until: datetime | None = None
) -> list[Spend]:
    """From the calls themselves, so for any period."""
    group = LABELS if label_of(by) else GROUPINGS[by]
    query = (
        sa.select(
            group,
            sa.func.count(calls.c.run_id.distinct()),
            sa.func.count(),
            sa.func.sum(calls.c.input_tokens),
            sa.func.sum(calls.c.output_tokens),
            sa.func.coalesce(sa.func.sum(calls.c.cost_usd), 0.0),
            sa.func.count(calls.c.cost_usd),
        )
        .select_from(calls.join(runs) if by in ("workflow", "node", "commit") else calls)
        .where(calls.c.answered, calls.c.at >= (since or datetime.fromtimestamp(0, UTC)))
        .where(calls.c.at < until if until else sa.true())
        .group_by(group)
    )
    return arranged(by, connection.execute(query))


def arranged(by: str, groups: Iterable[Sequence[Any]]) -> list[Spend]:
    """From rows as `spend` selects them. Days (in UTC) come in order, and anything else dearest first."""
    label = label_of(by)
    sums: dict[str | None, list[Any]] = {}
    for name, *figures in groups:
        if label:
            name = read_labels(name).get(label)
        elif by == "day":
            name = datetime.fromtimestamp(int(name) * 86400, UTC).date().isoformat()
        sums[name] = list(map(operator.add, sums[name], figures)) if name in sums else figures
    rows = []
    for name, (run_count, call_count, tokens_in, tokens_out, usd, priced) in sums.items():
        known, unpriced = round(usd, 12), call_count - priced
        cost = None if unpriced else known
        rows.append(Spend(name, run_count, call_count, int(tokens_in), int(tokens_out), cost, known, unpriced))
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
