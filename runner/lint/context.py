"""What a rule may know beyond the file that it checks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from runner.kinds.fields import KeyPath
from runner.language.edges import Edge
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.mounting import Mounting
from runner.lint.type_flow import Flows

if TYPE_CHECKING:
    from runner.language.ceiling import Ceilings

Problems = Iterator[Problem]


class Context(Protocol):
    """A file that is itself broken is None here, so that no other file is blamed for it."""

    repo: Repo
    mounting: Mounting
    flows: Flows
    reviewing: bool
    """False before a run, which is never refused for what it could cost: its budgets stop it if it does."""

    @property
    def settings(self) -> Settings | None: ...

    @property
    def ceilings(self) -> "Ceilings": ...

    @property
    def copies_of(self) -> dict[str, list[Workflow]]:
        """What overrides anywhere in the repo make of each workflow. It reads them all."""

    def declared(self, name: str) -> Workflow | None:
        """A workflow that fits its schema, however it is wired."""

    def workflow(self, name: str) -> Workflow | None:
        """A workflow that can be drawn."""

    def schedule(self, name: str) -> Schedule | None: ...

    def mounted(self, parent: Workflow, name: str) -> Workflow | None:
        """What a mount runs, if that can be drawn and does not lead back to the parent."""


def at_edge(edge: Edge, message: str, hint: str = "") -> Problem:
    return Problem(("edges", edge.entry), message, hint)


def at_node(name: str, message: str, hint: str = "") -> Problem:
    return Problem(("nodes", name), message, hint, on_key=True)


def node_at(at: KeyPath) -> str | None:
    return str(at[1]) if at[0] == "nodes" and len(at) > 1 else None
