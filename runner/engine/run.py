"""The objects that a node's behaviour works with: the run, the workflow instance it is in, and this visit."""

import functools
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from runner.base.budgets import Limit
from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.records import ToolCall
from runner.base.steps import Step
from runner.base.templates import NotRun, render_text
from runner.base.values import Value
from runner.engine.screen import Screen, guards_ahead
from runner.engine.services import Services
from runner.kinds.node import Node
from runner.kinds.nodes.guard import Guard
from runner.kinds.tool import Tool
from runner.spec.edges import Edge
from runner.spec.repo import Repo
from runner.spec.workflow import Workflow

if TYPE_CHECKING:
    from runner.engine.models.script import Script
    from runner.engine.tools import Operation

# The parts of a step that can hold a run's data.
_CONTENT = (
    "value",
    "tasks",
    "kept",
    "note",
    "verdict",
    "asked",
    "remember",
    "memory",
    "planned",
    "trouble",
    "warnings",
)


class Stopped(Exception):
    """Another node has failed the run, so this one starts nothing new."""


class Paused(Exception):
    """An approval waits for a person."""

    def __init__(self, *, guarded: bool) -> None:
        self.guarded = guarded
        """Whether a guard that blocks may still see what the run holds."""


@dataclass(kw_only=True)
class Run:
    repo: Repo
    services: Services
    facts: dict[str, str]
    """What templates know as `run`."""
    slot: datetime
    thread: str | None = None
    model: str | None = None
    """Replaces every node's model."""
    script: "Script | None" = None
    tools: "Callable[[str, Tool, Visit], AbstractContextManager[list[Operation]]] | None" = None
    """Replaces `tools.offer`."""
    screen: Screen = field(default_factory=Screen)
    steps: dict[str, Step] = field(default_factory=dict)
    tool_calls: dict[str, ToolCall] = field(default_factory=dict)
    """Those of this process, with nothing withheld."""
    compiled: dict[int, Any] = field(default_factory=dict)
    """By the id of the workflow, so that a mount that runs often is compiled once."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def save(self, step: Step, guards: Sequence[Guard] = ()) -> None:
        content = {name: getattr(step, name) for name in _CONTENT}
        self.screen.store(content, guards, lambda stored: self.services.journal.save_step(replace(step, **stored)))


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
    parent: "Scope | None" = None
    note: str | None = None
    """Feedback that came to the mount, for the first agent inside."""
    guards_after: Sequence[Guard] = ()
    """The blocking guards that the mount's value can reach."""
    failure: RunError | None = None

    @functools.cached_property
    def guards_ahead(self) -> dict[str, list[Guard]]:
        return guards_ahead(self.run.repo, self.workflow)

    def fail(self, error: RunError) -> None:
        """The first failure is the one reported."""
        with self.run.lock:
            self.failure = self.failure or error

    def check(self) -> None:
        scope: Scope | None = self
        while scope:
            if scope.failure:
                raise Stopped
            scope = scope.parent

    def remember(self, step: Step) -> None:
        self.run.steps[step.key] = step
        name = step.node.removeprefix(self.path)
        with self.run.lock:
            if step.shown and (name not in self.latest or self.latest[name].position <= step.position):
                self.latest[name] = step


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
    last_decision: str | None = None
    """A decision to record although the node fails."""
    _numbers: Iterator[int] = field(default_factory=itertools.count)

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
    def note(self) -> str | None:
        if not self.arrivals:
            return self.scope.note
        return next((arrival.step.note for arrival in self.arrivals if arrival.step.note), None)

    @property
    def verdict(self) -> dict[str, str] | None:
        """Where branches meet, one that did not pass outweighs those that did."""
        verdicts = [arrival.step.verdict for arrival in self.arrivals if arrival.step.verdict]
        return min(verdicts, key=lambda verdict: verdict["verdict"] == "pass", default=None)

    @property
    def guards(self) -> list[Guard]:
        return [*self.scope.guards_ahead.get(self.name, ()), *self.scope.guards_after]

    @property
    def is_in_a_loop(self) -> bool:
        return self.name in self.scope.workflow.graph.looped

    def loops_back(self, port: str) -> bool:
        return any(edge.target_port == "feedback" for edge in self.scope.workflow.graph.edges_from(self.name, port))

    def store(self, value: Value, write: Callable[[Value], None]) -> None:
        self.run.screen.store(value, self.guards, write)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def is_wired(self, port: str) -> bool:
        return bool(self.scope.workflow.graph.edges_from(self.name, port))

    def next_call_key(self) -> str:
        return f"{self.key}:{next(self._numbers)}"

    @functools.cached_property
    def outputs(self) -> dict[str, Value]:
        latest = self.scope.latest
        return {name: latest[name].value if name in latest else NotRun() for name in self.scope.workflow.nodes}

    def variables(self, value: Value, source: str = "nodes") -> dict[str, Any]:
        """What a template may use. `nodes` is as large as the graph, so it is built only if `source` says it."""
        variables = {"value": value, "inputs": self.scope.inputs, "run": self.run.facts}
        return variables | ({"nodes": self.outputs} if "nodes" in source else {})

    def render(self, source: str) -> str:
        return render_text(source, self.variables(self.value, source))
