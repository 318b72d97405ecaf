"""Keeps text that a guard blocks out of stored state.

A value is stored before it reaches the guard, and a database file keeps what was overwritten. So whatever a guard
further on could block is withheld from the start, and is written after all if the run ends with it not blocked.
"""

import threading
from collections.abc import Callable, Iterable

from runner.content.values import Value
from runner.kinds.node import Node
from runner.language.mounts import family, mounted, mounts_of
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.security.personal_data import matched_texts, without


def blocking_guards(repo: Repo, workflow: Workflow) -> list[Node]:
    """In the workflow and in all that it mounts."""
    nodes = (node for member in family(repo, workflow) for node in member.nodes.values())
    return [node for node in nodes if node.blocked_entities()]


def guards_held(repo: Repo, workflow: Workflow) -> dict[str, list[Node]]:
    """Each node that is a blocking guard, or mounts some."""
    held = {name: [node] for name, node in workflow.nodes.items() if node.blocked_entities()}
    held |= {name: blocking_guards(repo, mounted(repo, workflow, name)) for name in mounts_of(workflow)}
    return {name: guards for name, guards in held.items() if guards}


def guards_ahead(repo: Repo, workflow: Workflow) -> dict[str, list[Node]]:
    """For each node, the blocking guards that its value can reach."""
    ahead: dict[str, list[Node]] = {}
    for name, guards in guards_held(repo, workflow).items():
        for before in workflow.graph.upstream(name):
            ahead.setdefault(before, []).extend(guards)
    return ahead


class Withholder:
    def __init__(self) -> None:
        self._suspect: dict[str, str] = {}
        self._blocked: dict[str, str] = {}
        self._rewrites: list[tuple[Value, Callable[[Value], None]]] = []
        self._on_release: list[Callable[[], None]] = []
        self._released = False
        self._lock = threading.Lock()

    @property
    def withholds(self) -> bool:
        return bool(self._suspect)

    @staticmethod
    def matches(value: Value, guards: Iterable[Node]) -> dict[str, str]:
        data = list(value.values()) if isinstance(value, dict) else value
        return {text: kind for guard in guards for text, kind in matched_texts(data, guard.blocked_entities()).items()}

    def clean(self, value: Value, guards: Iterable[Node] = ()) -> Value:
        """The value as it may be stored for now. If it is a dict, its own keys are names of fields and not data."""
        if found := self.matches(value, guards):
            with self._lock:
                self._suspect = self._suspect | found
        if isinstance(value, dict):
            return {name: without(self._suspect, inner) for name, inner in value.items()}
        return without(self._suspect, value)

    def withheld_in(self, value: Value, guards: Iterable[Node]) -> dict[str, str]:
        """What to take out of a value that no run goes on from. Unlike `clean`, it withholds nothing elsewhere."""
        return self._suspect if self._released else self._suspect | self.matches(value, guards)

    def on_release(self, rewrite: Callable[[], None]) -> None:
        self._on_release.append(rewrite)

    def without_blocked(self, value: Value) -> Value:
        return without(self._blocked, value)

    def store(self, value: Value, guards: Iterable[Node], write: Callable[[Value], None]) -> None:
        """Write what may be stored now, and write again at `release` if more may be by then."""
        cleaned = self.clean(value, guards)
        write(cleaned)
        if cleaned != value:
            self._rewrites.append((value, write))

    def block(self, found: dict[str, str]) -> None:
        with self._lock:
            self._suspect, self._blocked = self._suspect | found, self._blocked | found

    def release(self) -> None:
        """No guard is left to see anything, so only what was really blocked stays withheld."""
        if self._suspect != self._blocked:
            self._suspect = self._blocked
            for value, write in self._rewrites:
                write(self.clean(value))
        self._released = True
        for rewrite in self._on_release:
            rewrite()
