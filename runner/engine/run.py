"""The objects that a node's behaviour works with: the run, the workflow instance it is in, and this visit."""

import functools
import itertools
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from runner.base.budgets import Limit
from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.steps import Step
from runner.base.templates import NotRun, render_text
from runner.base.values import Value
from runner.engine.services import Services
from runner.kinds.node import Node
from runner.spec.edges import Edge
from runner.spec.repo import Repo
from runner.spec.workflow import Workflow

if TYPE_CHECKING:
    from runner.engine.models.script import Script


class Stopped(Exception):
    """Another node has failed the run, so this one starts nothing new."""


@dataclass(kw_only=True)
class Run:
    repo: Repo
    services: Services
    facts: dict[str, str]
    """What templates know as `run`."""
    slot: datetime
    model: str | None = None
    """Replaces every node's model."""
    script: "Script | None" = None
    steps: dict[str, Step] = field(default_factory=dict)
    failure: RunError | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def fail(self, error: RunError) -> None:
        """The first failure is the run's."""
        with self.lock:
            self.failure = self.failure or error

    def check(self) -> None:
        if self.failure:
            raise Stopped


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
    arrivals: list[Arrival]
    """In edge order. Only a join has several, and a start has none."""
    previous: Step | None
    """This node's step on the loop's last lap."""
    deadline: Deadline
    warnings: list[str] = field(default_factory=list)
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
    def value(self) -> Value:
        return self.arrivals[0].value if self.arrivals else ""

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
