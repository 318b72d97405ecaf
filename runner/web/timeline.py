"""A run's steps in order of time, each with the model and tool calls that it made."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from runner.core.times import now
from runner.ledger import listing
from runner.ledger.codec import TOOL_CALL
from runner.ledger.messages import step_of
from runner.ledger.runs import RunRow
from runner.records.run import ToolCall
from runner.records.steps import Step

_LONGEST_GAP = 2


@dataclass
class Entry:
    key: str
    node: str
    started: float
    seconds: float
    step: Step | None
    """None if it is under way, belongs to an earlier attempt, or was pruned."""
    calls: list[sa.Row[Any]] = field(default_factory=list)
    tools: list[ToolCall] = field(default_factory=list)
    under_way: bool = False
    left: float = 0
    width: float = 0
    """Of its bar, in percent."""

    @property
    def tokens(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self.calls)

    @property
    def usd(self) -> float | None:
        costs = [call.cost_usd for call in self.calls if call.answered]
        return None if None in costs or not costs else sum(costs)


def timeline(connection: sa.Connection, run: RunRow, steps: list[Step]) -> list[Entry]:
    entries = {step.key: Entry(step.key, step.node, step.started, step.seconds, step) for step in steps}
    for call in listing.calls_of(connection, run.id):
        key = _step_key(call.key)
        entry = entries.setdefault(key, Entry(key, call.node, call.at.timestamp(), 0, None))
        entry.calls.append(call)
        if not entry.step:
            entry.under_way = run.status == "running" and (call.answered or call.expires is not None)
            end = now().timestamp() if entry.under_way else call.at.timestamp() + call.seconds
            entry.seconds = end - entry.started
    earlier = defaultdict(list)
    for row in listing.tool_calls_of(connection, run.id):
        earlier[_step_key(row.key)].append(TOOL_CALL.decode(row.call))
    for key, tools in earlier.items():
        entries.setdefault(key, Entry(key, tools[0].node, run.created.timestamp(), 0, None)).tools = tools
    return _placed(sorted(entries.values(), key=lambda entry: entry.started))


def _step_key(call_key: str) -> str:
    """A call's key starts with its step's, or with the number of the attempt that it was left behind by."""
    return step_of(next(part for part in call_key.split(":") if not part.isdigit()))


def _placed(entries: list[Entry]) -> list[Entry]:
    """Time in which nothing ran is cut short, or a night's wait for approval would leave no bar to see."""
    idle, busy_until = 0.0, 0.0
    for entry in entries:
        gap = entry.started - busy_until
        idle += gap if gap > _LONGEST_GAP else 0
        entry.left, busy_until = entry.started - idle, max(busy_until, entry.started + entry.seconds)
    whole = max(busy_until - idle, 0.001)
    for entry in entries:
        entry.left, entry.width = round(99 * entry.left / whole, 1), round(max(99 * entry.seconds / whole, 1), 1)
    return entries
