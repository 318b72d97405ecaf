"""Assembles run records from the tables."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from runner.content.values import Value
from runner.core.times import iso
from runner.ledger import actions, approvals, runs, tables
from runner.ledger.codec import FAILURE, NOTICE, STEP, TOOL_CALL
from runner.records.run import ACTIVE, Approval, Call, Delivery, MemoryWrite, Notice, PlannedStep, RunRecord, Waiting
from runner.records.steps import Step

_BATCH = 500


def get(connection: sa.Connection, run_id: str) -> RunRecord:
    return assemble(connection, [runs.get(connection, run_id)])[0]


def summary(row: runs.RunRow, **details: Any) -> RunRecord:
    """The record without what other tables hold, unless `details` gives that."""
    same = ["id", "workflow", "schedule", "trigger", "thread", "inputs", "attempt", "commit", "dirty", "status"]
    same += ["reason", "answer", "output", "unanswered_calls", "input_tokens", "output_tokens", "reasoning_tokens"]
    cost_unknown = row.unpriced_calls or (row.unanswered_calls and not row.known_cost_usd)
    times: dict[str, Any] = {
        name: iso(moment) if (moment := getattr(row, name)) else None for name in ("due", "started", "finished")
    }
    return RunRecord(
        **{name: getattr(row, name) for name in same},
        **times,
        labels=row.labels or {},
        cost_usd=None if cost_unknown else round(row.known_cost_usd, 12),
        error=FAILURE.decode(row.error) if row.error else None,
        **details,
    )


def assemble(connection: sa.Connection, rows: Sequence[runs.RunRow]) -> list[RunRecord]:
    ids = [row.id for row in rows]
    parts = (tables.steps, tables.calls, tables.tool_calls, tables.approvals, tables.outbox)
    steps, calls, tool_calls, asked, messages = (_by_run(connection, table, ids) for table in parts)
    acted = _by_run(connection, tables.actions, ids)
    records = []
    for row in rows:
        taken = [STEP.decode(stored.step) for stored in steps[row.id]]
        records.append(
            summary(
                row,
                outputs=latest_outputs(taken),
                decisions=_decisions(taken),
                warnings=warnings_of(taken) + [NOTICE.decode(notice) for notice in row.warnings],
                calls=[_pick(Call, call) for call in calls[row.id] if call.answered],
                tool_calls=[TOOL_CALL.decode(stored.call) for stored in tool_calls[row.id]],
                steps=_planned(taken, ended=row.status not in ACTIVE),
                memory=[MemoryWrite(step.node, **step.memory) for step in _in_order(taken) if step.memory],  # type: ignore[arg-type]
                approvals=_answered(asked[row.id]),
                waiting=_waiting(asked[row.id]) if row.status == "waiting" else [],
                deliveries=[_pick(Delivery, message) for message in messages[row.id]],
                actions=actions.decoded(acted[row.id]),
            )
        )
    return records


def _by_run(connection: sa.Connection, table: sa.Table, ids: list[str]) -> dict[str, list[sa.Row[Any]]]:
    wanted: list[Any] = [column for column in table.c if column.name not in ("reply", "address", "message")]
    wanted += [table.c.batch.is_not(None).label("batched")] if table is tables.calls else []
    found = defaultdict(list)
    for start in range(0, len(ids), _BATCH):
        query = sa.select(*wanted).where(table.c.run_id.in_(ids[start : start + _BATCH])).order_by(table.c.id)
        for row in connection.execute(query):
            found[row.run_id].append(row)
    return found


def _pick(kind: Any, row: sa.Row[Any]) -> Any:
    return kind(**{name: getattr(row, name) for name in kind.__dataclass_fields__})


def _in_order(steps: list[Step]) -> list[Step]:
    """Nodes as they first ran, and each node's steps by lap and task, whichever finished first."""
    first = {step.node: place for place, step in reversed(list(enumerate(steps)))}
    return sorted(steps, key=lambda step: (first[step.node], step.position))


def latest_outputs(steps: list[Step]) -> dict[str, Value]:
    return {step.node: step.value for step in _in_order(steps) if step.shown}


def warnings_of(steps: list[Step]) -> list[Notice]:
    steps = _in_order(steps)
    return _fallback_warning(steps) + [Notice(step.node, message) for step in steps for message in step.warnings]


def _fallback_warning(steps: list[Step]) -> list[Notice]:
    """One for the run, at the first node that had a fallback."""
    if not (used := [(step.node, fallback) for step in steps for fallback in step.fallbacks]):
        return []
    answered = " and ".join(dict.fromkeys(fallback["model"] for _, fallback in used))
    reasons: dict[str, str] = {}
    for _, fallback in used:
        for model, reason in fallback["failed"]:
            reasons.setdefault(model, reason)
    return [Notice(used[0][0], f"The run fell back to {answered}. {' '.join(reasons.values())}")]


def _decisions(steps: list[Step]) -> dict[str, list[str]]:
    decisions = defaultdict(list)
    for step in _in_order(steps):
        for decision in step.decisions:
            decisions[step.node].append(decision)
    return dict(decisions)


def _planned(steps: list[Step], *, ended: bool) -> list[PlannedStep]:
    """The latest plan of each planner. A step that was running when the run ended never finished."""
    plans: dict[Any, Any] = {(step.node, step.scope): step for step in _in_order(steps) if step.planned}
    return [
        PlannedStep(node, text, "failed" if ended and status == "running" else status, result)
        for (node, _), step in plans.items()
        for (text, status), result in itertools.zip_longest(step.planned, _results(step))
    ]


def _results(step: Step) -> list[str]:
    return list(step.kept.get("results", ()))[: len(step.planned)] if isinstance(step.kept, dict) else []


def _answered(asked: list[sa.Row[Any]]) -> list[Approval]:
    rows = sorted((row for row in asked if row.decision), key=lambda row: row.decided)
    return [Approval(r.node, r.decision, r.note or "", r.edit is not None, r.by, iso(r.decided)) for r in rows]


def _waiting(asked: list[sa.Row[Any]]) -> list[Waiting]:
    return [
        Waiting(row.node, row.question["message"], row.question["candidate"], row.question["verdict"], iso(row.expires))
        for row in approvals.in_order(asked)
        if not row.decision
    ]
