"""Whether a schedule's run cost far more than its recent ones, and where."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import Any

import sqlalchemy as sa

from runner.content.values import dollars, plural
from runner.ledger import runs, tables
from runner.records.run import ANSWERED

RECENT_RUNS = 14
FEWEST_RUNS = 3
_ALWAYS_LIVE = ("manual", "backfill")
_TOO_DEAR = 2 + 1e-9  # exactly twice is not over twice, however the sums were rounded


@dataclass(frozen=True)
class Drift:
    times: float
    lines: list[str]


@dataclass
class _Spend:
    """One node's, in one run."""

    usd: float = 0
    batched_usd: float = 0
    """A part of `usd`."""
    calls: int = 0
    models: frozenset[str] = frozenset()


def drift_of(connection: sa.Connection, run: runs.RunRow) -> Drift | None:
    recent = _recent(connection, run)
    if len(recent) < FEWEST_RUNS:
        return None
    cost, usual = run.known_cost_usd, median(one.known_cost_usd for one in recent)
    if cost <= _TOO_DEAR * usual:
        return None
    spends = _by_node(connection, [run.id, *(one.id for one in recent)])
    current, earlier = spends[run.id], [spends[one.id] for one in recent]
    usual_of = {node: median(one[node].usd for one in earlier) for node in current}
    expected = usual_of
    if run.trigger in _ALWAYS_LIVE:  # a batch is half the live price
        expected = {node: median(one[node].usd + one[node].batched_usd for one in earlier) for node in current}
    if not current or cost <= _TOO_DEAR * (usual + sum(expected.values()) - sum(usual_of.values())):
        return None
    node = max(current, key=lambda name: current[name].usd - expected[name])
    total = f"It cost {dollars(cost)}. The median of its last {len(recent)} paid runs is {dollars(usual)}."
    return Drift(
        cost / usual, [total, _growth(node, current[node], [one[node] for one in earlier]), _commit(run, recent[0])]
    )


def _recent(connection: sa.Connection, run: runs.RunRow) -> list[sa.Row[Any]]:
    """Newest first. A run that was empty, failed, was free or has no known cost says nothing about the usual cost."""
    c = tables.runs.c
    paid = (c.status.in_(ANSWERED), c.known_cost_usd > 0, c.unpriced_calls == 0)
    query = sa.select(c.id, c.commit, c.known_cost_usd).where(c.schedule == run.schedule, c.id != run.id, *paid)
    return list(connection.execute(query.order_by(c.created.desc()).limit(RECENT_RUNS)))


def _by_node(connection: sa.Connection, ids: list[str]) -> dict[str, defaultdict[str, _Spend]]:
    c = tables.calls.c
    query = sa.select(c.run_id, c.node, c.model, c.cost_usd, c.batch).where(c.run_id.in_(ids), c.answered)
    found: dict[str, defaultdict[str, _Spend]] = {run_id: defaultdict(_Spend) for run_id in ids}
    for call in connection.execute(query.order_by(c.id)):
        spend, usd = found[call.run_id][call.node], call.cost_usd or 0
        spend.usd += usd
        spend.batched_usd += usd if call.batch else 0
        spend.calls += 1
        spend.models |= {call.model}
    return found


def _growth(node: str, spend: _Spend, earlier: list[_Spend]) -> str:
    usd, calls = median(one.usd for one in earlier), round(median(one.calls for one in earlier))
    said = (
        f"The node {node} grew most, from {dollars(usd)} in {plural(calls, 'call')} "
        f"to {dollars(spend.usd)} in {plural(spend.calls, 'call')}."
    )
    if (before := earlier[0].models) and before != spend.models:
        said += f" It called {', '.join(sorted(spend.models))}, and before that {', '.join(sorted(before))}."
    return said


def _commit(run: runs.RunRow, previous: sa.Row[Any]) -> str:
    if not run.commit:
        return "It ran from files that are in no commit."
    said = f"It ran commit {run.commit[:10]}{' with uncommitted changes' if run.dirty else ''}"
    if previous.commit == run.commit:
        return f"{said}, as the run before it did."
    return f"{said}, and the run before it {previous.commit[:10]}." if previous.commit else f"{said}."
