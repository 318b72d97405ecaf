"""A proof is a frozen value. Secrets are already hidden in it, and printing it is the job of `formats`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Ending = Literal["answered", "empty", "waiting", "failed", "left_out"]


@dataclass(frozen=True)
class Story:
    title: str
    source: str
    url: str | None


@dataclass(frozen=True, kw_only=True)
class Side:
    """One past run on the base or on the head."""

    status: Ending
    brief: str | None = None
    error: str | None = None
    passed: int = 0
    quoted: int = 0
    calls: int = 0
    reused_calls: int = 0
    """A part of `calls`."""
    cost_usd: float | None = 0.0
    """With the reused calls at their price, so it is what such a run costs."""
    paid_usd: float = 0.0

    @property
    def finished(self) -> bool:
        return self.status not in ("failed", "left_out")


@dataclass(frozen=True, kw_only=True)
class Replayed:
    run: str
    slot: datetime
    base: Side
    head: Side
    gained: tuple[Story, ...] = ()
    lost: tuple[Story, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def left_out(self) -> bool:
        return "left_out" in (self.base.status, self.head.status)

    @property
    def changed(self) -> bool | None:
        if self.left_out:
            return None
        return (self.base.status, self.base.brief) != (self.head.status, self.head.brief)


@dataclass(frozen=True)
class ScheduleProof:
    name: str
    runs: tuple[Replayed, ...] = ()
    note: str | None = None
    """Why it has fewer runs than were asked for. It holds no text from a file or a run."""


@dataclass(frozen=True, kw_only=True)
class Score:
    status: Literal["graded", "failed", "left_out", "absent"]
    right: int | None = None
    error: str | None = None
    paid_usd: float = 0.0


@dataclass(frozen=True, kw_only=True)
class EvalProof:
    workflow: str
    cases: int
    base: Score
    head: Score
    fixed: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def left_out(self) -> bool:
        return "left_out" in (self.base.status, self.head.status)


@dataclass(frozen=True, kw_only=True)
class Proof:
    max_cost_usd: float
    paid_usd: float
    """A call that had no reply counts at the most that it could cost."""
    reused_calls: int
    error: str | None
    """Why past runs could not be read."""
    schedules: tuple[ScheduleProof, ...]
    evals: tuple[EvalProof, ...]

    @property
    def runs(self) -> list[Replayed]:
        return [run for schedule in self.schedules for run in schedule.runs]
