"""The run record, as `--json` prints it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from runner.content.values import Value

Status = Literal["queued", "running", "waiting", "succeeded", "degraded", "empty", "failed", "cancelled", "skipped"]
ACTIVE: tuple[Status, ...] = ("queued", "running", "waiting")
ANSWERED: tuple[Status, ...] = ("succeeded", "degraded")
GOOD: tuple[Status, ...] = (*ANSWERED, "empty")
EVENTS = ("after", "webhook")
"""The triggers of runs that an event started."""
TRIALS = ("eval", "replay")
"""The triggers of runs that count as spend, and are no part of any other run's past."""
MOST_REPLAYED = 50
"""Limit: `plan --replay` takes up to {} runs of each schedule, and refuses a higher number."""


@dataclass(frozen=True)
class Call:
    node: str
    model: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    cost_usd: float | None
    seconds: float
    batched: bool = False
    reasoning_tokens: int = 0
    """A part of `output_tokens`."""


@dataclass(frozen=True)
class ToolCall:
    node: str
    tool: str
    args: dict[str, Value]
    result: str
    failed: bool
    seconds: float


@dataclass(frozen=True)
class Notice:
    node: str | None
    message: str


@dataclass(frozen=True)
class Failure:
    node: str | None
    kind: str
    message: str


@dataclass(frozen=True)
class PlannedStep:
    node: str
    step: str
    status: Literal["pending", "running", "done", "exhausted", "failed"]
    result: str | None = None
    """What came back to the planner. None until something has."""


@dataclass(frozen=True)
class MemoryWrite:
    node: str
    segment: str
    scope: str
    status: Literal["stored", "failed"]


@dataclass(frozen=True)
class Waiting:
    node: str
    message: str
    candidate: Value
    verdict: dict[str, str] | None
    expires: str | None


@dataclass(frozen=True)
class Approval:
    node: str
    decision: Literal["approved", "rejected"]
    note: str
    edited: bool
    by: str
    at: str


Deed = Literal["started", "cancelled", "retried", "paused", "resumed"]


@dataclass(frozen=True)
class Action:
    """What a person or a program did to a run or a schedule."""

    action: Deed
    by: str
    at: str


@dataclass(frozen=True)
class Delivery:
    target: str
    status: Literal["sent", "pending", "failed"]
    attempts: int
    detail: str
    """Where a file was saved, or why the last attempt failed."""


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    version: int = 1
    id: str
    workflow: str
    schedule: str | None = None
    trigger: str = "manual"
    thread: str | None = None
    inputs: dict[str, Value] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Its schedule's, as they were when the run was made."""
    attempt: int = 1
    due: str | None = None
    started: str | None = None
    finished: str | None = None
    commit: str | None = None
    dirty: bool = False
    status: Status
    reason: str | None = None
    answer: str | None = None
    output: str | None = None
    outputs: dict[str, Value] = field(default_factory=dict)
    decisions: dict[str, list[str]] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    steps: list[PlannedStep] = field(default_factory=list)
    memory: list[MemoryWrite] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    unanswered_calls: int = 0
    """Calls to a paid model that have had no reply. They may be billed, and are in none of the totals."""
    cost_usd: float | None = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    warnings: list[Notice] = field(default_factory=list)
    error: Failure | None = None
    waiting: list[Waiting] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
