"""The objects that a node's behaviour works with: the run, the workflow instance it is in, and this visit."""

import functools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.engine.batching import Batching
from runner.engine.known_replies import KnownReplies
from runner.engine.outages import Outages
from runner.engine.services import Services
from runner.engine.withholding import Withholder, guards_ahead
from runner.kinds.node import Node
from runner.kinds.tool import Operation, Tool
from runner.language.edges import Edge
from runner.language.repo import Repo
from runner.language.templates import NotRun, render_text
from runner.language.workflow import Workflow
from runner.records.budgets import Limit
from runner.records.run import ToolCall
from runner.records.steps import Fallback, Outcome, Step
from runner.security.personal_data import map_texts
from runner.tracing.run_trace import RunTrace

if TYPE_CHECKING:
    from runner.engine.script import Script

# The parts of a step whose shape is ours, and whose strings may quote a run's data.
_QUOTING = (
    "kept",
    "note",
    "verdict",
    "asked",
    "remember",
    "memory",
    "planned",
    "fetched",
    "branch_error",
    "warnings",
    "fallbacks",
)


class Stopped(Exception):
    """Another node has failed the run, so this one starts nothing new."""


class Paused(Exception):
    """An approval waits for a person, or a call for its batch."""


@dataclass(kw_only=True)
class Run:
    repo: Repo
    services: Services
    facts: dict[str, str]
    """What templates know as `run`."""
    slot: datetime
    present: datetime | None = None
    """Replaces the clock, so that a test gives the same on any day."""
    thread: str | None = None
    outside_inputs: frozenset[str] = frozenset()
    """Those that hold an event's text."""
    model: str | None = None
    """Replaces every node's model."""
    script: "Script | None" = None
    known_replies: KnownReplies | None = None
    cap: Limit | None = None
    """Above its own budgets. Unlike them, it holds the calls of the repo's Python too."""
    batching: Batching | None = None
    """None if every call is live."""
    tools: "Callable[[str, Tool, Visit], AbstractContextManager[list[Operation]]] | None" = None
    """Replaces each tool's own `offer`."""
    behaviours: "Mapping[str, Callable[[Any, Visit], Outcome]]" = field(default_factory=dict)
    """By kind, what replaces its own behaviour."""
    withholder: Withholder = field(default_factory=Withholder)
    trace: RunTrace = field(default_factory=RunTrace)
    steps: dict[str, Step] = field(default_factory=dict)
    scoped: dict[str, list[Step]] = field(default_factory=dict)
    """The same steps, by the key of their scope."""
    may_block: bool = False
    """Whether any guard in the run's workflows blocks."""
    guard_pending: bool = False
    """Whether one may still see what the run holds as it pauses."""
    tool_calls: dict[str, ToolCall] = field(default_factory=dict)
    """Those of this process, with nothing withheld."""
    compiled: dict[int, Any] = field(default_factory=dict)
    """By the id of the workflow, so that a mount that runs often is compiled once."""
    reached: dict[int, set[str]] = field(default_factory=dict)
    """Likewise, the nodes that text from outside sources can come to."""
    task_names: dict[str, dict[int, str]] = field(default_factory=dict)
    """For each fan-out that leads to a request, what its tasks are known by in every attempt."""
    task_counts: dict[tuple[str, str], int] = field(default_factory=dict)
    """By the key of a fan-out's step and a worker's name, how many tasks that worker got."""
    cached_prompts: dict[Any, Any] = field(default_factory=dict)
    """The instructions that its calls have put in a provider's cache."""
    outages: Outages = field(default_factory=Outages)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, step: Step) -> None:
        self.steps[step.key] = step
        self.scoped.setdefault(step.scope, []).append(step)

    def save(self, step: Step, guards: Sequence[Node] = ()) -> None:
        if not self.may_block:
            self.services.journal.save_step(step)
            return
        # Only data is withheld. A guard's own pattern could match a counter or a key of ours.
        quoting = {name: getattr(step, name) for name in _QUOTING}
        quotes: list[str] = []
        map_texts(quoting, lambda text: quotes.append(text) or text, only_values=True)  # type: ignore[func-returns-value]

        def write(stored: Value) -> None:
            value, tasks, cleaned = stored
            changed = map_texts(quoting, dict(zip(quotes, cleaned, strict=True)).__getitem__, only_values=True)
            tasks = [(worker, task) for (worker, _), task in zip(step.tasks, tasks, strict=True)]
            self.services.journal.save_step(replace(step, value=value, tasks=tasks, **changed))

        self.withholder.store([step.value, [task for _, task in step.tasks], quotes], guards, write)


@dataclass(kw_only=True)
class Scope:
    """The run's workflow, or one visit to a mounted one."""

    run: Run
    workflow: Workflow
    inputs: dict[str, Value]
    deadline: Deadline
    limits: tuple[Limit, ...]
    key: str = ""
    path: str = ""
    """What its nodes' names start with in the record."""
    above: tuple[str, ...] = ()
    """The workflows that mount it, outermost first."""
    position: tuple[int, ...] = ()
    latest: dict[str, Step] = field(default_factory=dict)
    """Each node's last step that had an output."""
    quoted: dict[str, Step] = field(default_factory=dict)
    """Those of them that quote text from outside sources."""
    parent: "Scope | None" = None
    note: str | None = None
    """Feedback that came to the mount, for the first agent inside."""
    verdict: dict[str, str] | None = None
    """The one that came to the mount."""
    guards_after: Sequence[Node] = ()
    """The blocking guards that the mount's value can reach."""
    reached: bool = False
    """Whether text from outside sources can come to the mount."""
    quoting: frozenset[str] = frozenset()
    """The inputs that hold such text as it was fetched."""
    task: Value = None
    """For the body of a map, the element that it works on."""
    all_tasks: Sequence[Value] = ()
    task_quotes: bool = False
    failure: Exception | None = None

    @functools.cached_property
    def guards_ahead(self) -> dict[str, list[Node]]:
        return guards_ahead(self.run.repo, self.workflow)

    def fail(self, error: Exception) -> None:
        """The first failure is the one reported."""
        with self.run.lock:
            self.failure = self.failure or error

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def check(self) -> None:
        if any(scope.failure for scope in self.outwards()):
            raise Stopped

    def remember(self, step: Step) -> None:
        name = step.node.removeprefix(self.path)
        with self.run.lock:
            if step.shown and (name not in self.latest or self.latest[name].position <= step.position):
                self.latest[name] = step
                if step.quotes:
                    self.quoted[name] = step
                else:
                    self.quoted.pop(name, None)


@dataclass(frozen=True)
class Arrival:
    edge: Edge
    step: Step
    value: Value


@dataclass(kw_only=True)
class Visit:
    scope: Scope
    name: str
    key: str
    position: tuple[int, ...]
    arrivals: list[Arrival]
    """In edge order. Only a join has several, and a start has none."""
    previous: Step | None
    """This node's step on the loop's last lap."""
    deadline: Deadline
    warnings: list[str] = field(default_factory=list)
    fallbacks: list[Fallback] = field(default_factory=list)
    last_decision: str | None = None
    """A decision to record although the node fails."""
    calls: int = 0

    @property
    def run(self) -> Run:
        return self.scope.run

    @property
    def node(self) -> Node:
        return self.scope.workflow.nodes[self.name]

    @property
    def path(self) -> str:
        return self.scope.path + self.name

    @property
    def received(self) -> str | None:
        """The key of the step whose value came to `in`. Feedback leaves that as it was."""
        if self.arrivals and self.arrivals[0].edge.target_port == "feedback":
            return self.previous.received if self.previous else None
        return self.arrivals[0].step.key if self.arrivals else None

    @property
    def value(self) -> Value:
        if self.arrivals and self.arrivals[0].edge.target_port != "feedback":
            return self.arrivals[0].value
        return self.run.steps[self.received].value if self.received else ""

    @property
    def noted(self) -> Step | None:
        """The step that brought a note. One that met no agent ends with its loop's lap."""
        loops = self.scope.workflow.graph.sent_back_through
        bearers = (arrival.step for arrival in self.arrivals if arrival.step.note)
        return next((step for step in bearers if step.noted_by is None or self.name in loops[step.noted_by]), None)

    @property
    def note(self) -> str | None:
        if not self.arrivals:
            return self.scope.note
        return self.noted.note if self.noted else None

    @property
    def verdict(self) -> dict[str, str] | None:
        """Where branches meet, one that did not pass outweighs those that did."""
        if not self.arrivals:
            return self.scope.verdict
        if self.arrivals[0].edge.target_port == "feedback":  # that verdict was on the last draft
            return self.run.steps[self.received].verdict if self.received else None
        verdicts = [arrival.step.verdict for arrival in self.arrivals if arrival.step.verdict]
        return min(verdicts, key=lambda verdict: verdict["verdict"] == "pass", default=None)

    @property
    def guards(self) -> list[Node]:
        return [*self.scope.guards_ahead.get(self.name, ()), *self.scope.guards_after]

    @property
    def is_in_a_loop(self) -> bool:
        return self.name in self.scope.workflow.graph.looped

    def loops_back(self, port: str) -> bool:
        return any(edge.target_port == "feedback" for edge in self.scope.workflow.graph.edges_from(self.name, port))

    def store(self, value: Value, write: Callable[[Value], None]) -> None:
        self.run.withholder.store(value, self.guards, write)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def is_wired(self, port: str) -> bool:
        return bool(self.scope.workflow.graph.edges_from(self.name, port))

    def next_call_key(self) -> str:
        with self.run.lock:
            self.calls += 1
            return f"{self.key}:{self.calls - 1}"

    @functools.cached_property
    def outputs(self) -> dict[str, Value]:
        latest = self.scope.latest
        clean, not_run = self.run.withholder.without_blocked, NotRun()
        return {name: clean(latest[name].value) if name in latest else not_run for name in self.scope.workflow.nodes}

    def variables(self, value: Value, source: str = "nodes") -> dict[str, Any]:
        """What a template may use. `nodes` is as large as the graph, so it is built only if `source` says it."""
        variables = {"value": value, "inputs": self.scope.inputs, "run": self.run.facts}
        return variables | ({"nodes": self.outputs} if "nodes" in source else {})

    def render(self, source: str) -> str:
        return render_text(source, self.variables(self.value, source))
