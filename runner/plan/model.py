"""A plan is a frozen value. Credentials are already hidden in it, and printing it is the job of `formats`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from runner.lint.findings import Finding
from runner.render.diagram import Diagram

Edit = Literal["added", "removed", "changed"]
Status = Edit | Literal["affected", "unchanged"]
Part = Literal["field", "node", "edge", "tool", "order", "skill", "knowledge", "code", "file"]
AccessKind = Literal["host", "secret", "code", "package", "tool", "target", "model", "write"]


@dataclass(frozen=True)
class Difference:
    """A short value has `before` and `after`. A longer one has a `diff`, and one that cannot be shown a `note`."""

    change: Edit
    part: Part
    name: str
    before: str | None = None
    after: str | None = None
    diff: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Cause:
    """Why something can behave differently though its own files do not."""

    kind: Literal["workflow", "model", "settings", "listing", "schedule"]
    name: str
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True, order=True)
class Access:
    """Something outside the graph that a workflow or a schedule reaches or trusts."""

    kind: AccessKind
    name: str


@dataclass(frozen=True)
class Cost:
    """A ceiling. None is unknown."""

    calls: int | None = 0
    usd: float | None = 0.0
    uncapped_usd: float | None = 0.0
    """What `usd` would be if no budget of its own or of the policy stopped it."""
    worst_usd: float | None = 0.0
    """With retries, fallbacks and input at its bound."""


UNKNOWN = Cost(None, None, None, None)


@dataclass(frozen=True)
class Typical:
    usd: float
    runs: int


@dataclass(frozen=True)
class Firing:
    """One version of a schedule."""

    workflow: str | None = None
    when: str = "Unknown"
    next: tuple[datetime, ...] = ()
    """In the schedule's zone."""
    runs: int | None = None
    """In the worst 31 days."""
    run: Cost = UNKNOWN
    month: Cost = UNKNOWN


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    change: Status
    differences: tuple[Difference, ...]
    causes: tuple[Cause, ...]
    gains: tuple[Access, ...]
    typical: Typical | None


@dataclass(frozen=True, kw_only=True)
class WorkflowPlan(Entry):
    before: Cost | None
    after: Cost | None
    """None where the workflow does not exist."""
    diagram: Diagram | None
    dropped_checks: tuple[tuple[str, str], ...]
    """The kind and name of each approval and guard that it no longer has."""


@dataclass(frozen=True, kw_only=True)
class SchedulePlan(Entry):
    before: Firing | None
    after: Firing | None


@dataclass(frozen=True)
class Total:
    """The monthly ceiling of a family's schedules, or of an environment's."""

    name: str
    count: int
    month_usd_before: float | None
    month_usd: float | None
    worst_month_usd_before: float | None
    worst_month_usd: float | None


@dataclass(frozen=True)
class EnvironmentPlan:
    total: Total
    schedules: tuple[SchedulePlan, ...]


@dataclass(frozen=True, kw_only=True)
class Plan:
    ref: str
    commit: str
    behind_ref: bool
    """Whether `commit` is a merge base that `ref` has moved on from."""
    settings: tuple[Difference, ...]
    settings_gains: tuple[Access, ...]
    workflows: tuple[WorkflowPlan, ...]
    schedules: tuple[SchedulePlan, ...]
    month_usd_before: float | None
    month_usd: float | None
    """The ceiling of all schedules together."""
    worst_month_usd_before: float | None
    worst_month_usd: float | None
    errors: tuple[Finding, ...]
    notes: tuple[str, ...]
    environment: str | None = None
    """The one that all of the above is for."""
    families: tuple[Total, ...] = ()
    environments: tuple[EnvironmentPlan, ...] = ()
