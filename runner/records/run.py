"""The run record, as `--json` prints it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from runner.content.values import Value

Status = Literal["queued", "running", "waiting", "succeeded", "degraded", "empty", "failed", "cancelled", "skipped"]
"""How far a run has come, or how it ended.

- `queued`: The run waits for a worker, a retry or a batch.
- `running`: A worker is running it.
- `waiting`: It waits for a person to approve or reject something.
- `succeeded`: It gave an answer.
- `degraded`: It gave an answer, with a warning. The warnings are delivered under the answer.
- `empty`: It reached no output and nothing failed, as when a feed has nothing new.
- `failed`: An error stopped it. What it spent is recorded.
- `cancelled`: It was stopped before it ended. What it spent is recorded.
- `skipped`: The run was never started, and `reason` says why.
"""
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
    """The node that made the call."""
    model: str
    """The model that answered."""
    input_tokens: int
    """The tokens that were sent, cached ones included."""
    output_tokens: int
    """The tokens that the model wrote, reasoning included."""
    cached_tokens: int
    """The input tokens that were read from the provider's cache."""
    cost_usd: float | None
    """What the call cost in US dollars, or null if the model has no known price."""
    seconds: float
    """How long the call took."""
    batched: bool = False
    """Whether the call was made in a batch."""
    reasoning_tokens: int = 0
    """The output tokens that went on thinking."""


@dataclass(frozen=True)
class ToolCall:
    node: str
    """The agent that called the tool."""
    tool: str
    """The name that the model called."""
    args: dict[str, Value]
    """The arguments that the model gave."""
    result: str
    """What the tool gave, or its error."""
    failed: bool
    """Whether the call failed."""
    seconds: float
    """How long the call took."""


@dataclass(frozen=True)
class Notice:
    node: str | None
    """The node that warned, or null if the warning is about the whole run."""
    message: str
    """What went wrong."""


@dataclass(frozen=True)
class Failure:
    node: str | None
    """The node that failed, or null if the run failed outside any node."""
    kind: str
    """The kind of error, such as `model` or `budget`."""
    message: str
    """What went wrong."""


@dataclass(frozen=True)
class PlannedStep:
    node: str
    """The planner that planned the step."""
    step: str
    """What the step is to do."""
    status: Literal["pending", "running", "done", "exhausted", "failed"]
    """One of `pending`, `running`, `done`, `exhausted` and `failed`."""
    result: str | None = None
    """What came back to the planner, or null until something has."""


@dataclass(frozen=True)
class MemoryWrite:
    node: str
    """The `memory` node that wrote."""
    segment: str
    """The segment that it wrote to."""
    scope: str
    """The scope within that segment."""
    status: Literal["stored", "failed"]
    """Either `stored` or `failed`."""


@dataclass(frozen=True)
class Waiting:
    node: str
    """The node that waits for an answer."""
    message: str
    """The question to the approver."""
    candidate: Value
    """What is to be approved."""
    verdict: dict[str, str] | None
    """What the latest grader said of the candidate, or null."""
    expires: str | None
    """When the run fails if no one has answered."""


@dataclass(frozen=True)
class Approval:
    node: str
    """The node that asked."""
    decision: Literal["approved", "rejected"]
    """Either `approved` or `rejected`."""
    note: str
    """The note that came with the answer."""
    edited: bool
    """Whether the approver replaced the candidate."""
    by: str
    """Who answered."""
    at: str
    """When they answered."""


Deed = Literal["started", "cancelled", "retried", "paused", "resumed"]


@dataclass(frozen=True)
class Action:
    """What a person or a program did to a run or a schedule."""

    action: Deed
    """What was done, such as `started`, `cancelled` or `retried`."""
    by: str
    """Who did it."""
    at: str
    """When they did it."""


@dataclass(frozen=True)
class Delivery:
    target: str
    """The target's name."""
    status: Literal["sent", "pending", "failed"]
    """One of `sent`, `pending` and `failed`."""
    attempts: int
    """How many times sending was tried."""
    detail: str
    """Where a file was saved, or why the last attempt failed."""


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """All that is known of one run. `as_json()` gives it as a dict."""

    version: int = 1
    """The version of this record's shape."""
    id: str
    """The run's id."""
    workflow: str
    """The name of the workflow that ran."""
    schedule: str | None = None
    """The name of its schedule, or null if it has none."""
    trigger: str = "manual"
    """What started the run: `schedule`, `webhook`, `after`, `manual`, `backfill`, `eval` or `replay`."""
    thread: str | None = None
    """The conversation that the run continues, or null."""
    inputs: dict[str, Value] = field(default_factory=dict)
    """The workflow's inputs."""
    labels: dict[str, str] = field(default_factory=dict)
    """The schedule's labels, as they were when the run was made."""
    attempt: int = 1
    """Which attempt this is, from 1."""
    due: str | None = None
    """The time of the run's slot, or null for a run by hand."""
    started: str | None = None
    """When the run started, or null until it has."""
    finished: str | None = None
    """When the run ended, or null until it has."""
    commit: str | None = None
    """The full SHA of the commit that ran, or null outside git."""
    dirty: bool = False
    """Whether the files differed from that commit."""
    status: Status
    """How far the run has come, or how it ended."""
    reason: str | None = None
    """Why the run was skipped. It is `batch` while a queued run waits for a batch."""
    answer: str | None = None
    """The text of the first `output` node in the file that the run reached, or null."""
    output: str | None = None
    """The name of that node, or null."""
    outputs: dict[str, Value] = field(default_factory=dict)
    """The latest value of each node, by the node's name."""
    decisions: dict[str, list[str]] = field(default_factory=dict)
    """The choices that each node made, in order, by the node's name."""
    calls: list[Call] = field(default_factory=list)
    """Each call to a model."""
    tool_calls: list[ToolCall] = field(default_factory=list)
    """Each call to a tool."""
    steps: list[PlannedStep] = field(default_factory=list)
    """Each step that a planner planned."""
    memory: list[MemoryWrite] = field(default_factory=list)
    """Each write to a memory."""
    approvals: list[Approval] = field(default_factory=list)
    """Each approval that has been answered."""
    unanswered_calls: int = 0
    """The number of calls to a paid model that got no reply. They may be billed, and are in none of the totals."""
    cost_usd: float | None = 0.0
    """What all the calls cost in US dollars. A cost that is not known is null, never 0."""
    input_tokens: int = 0
    """The tokens that all the calls sent."""
    output_tokens: int = 0
    """The tokens that the models wrote, reasoning included."""
    reasoning_tokens: int = 0
    """The output tokens that went on thinking."""
    warnings: list[Notice] = field(default_factory=list)
    """What went wrong without failing the run."""
    error: Failure | None = None
    """Why the run failed, or null."""
    waiting: list[Waiting] = field(default_factory=list)
    """Each approval that waits for an answer."""
    deliveries: list[Delivery] = field(default_factory=list)
    """The state of the answer's delivery to each target."""
    actions: list[Action] = field(default_factory=list)
    """Who started the run by hand, cancelled it or retried it."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
