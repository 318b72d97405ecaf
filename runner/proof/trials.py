"""A proof's runs. Each has a ledger of its own that is thrown away, and all spend from one allowance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Any

from runner.content.values import Value
from runner.engine.context import Run
from runner.engine.known_replies import KnownReplies
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.ledger import journal, listing, memory_export
from runner.nodes.http.spec import Http
from runner.proof.effects import Results, SafeTools, acts_outside, unless_it_acts
from runner.records.budgets import Limit
from runner.records.progress import Progress
from runner.records.run import RunRecord
from runner.records.steps import Step
from runner.runs.execute import Options
from runner.runs.pin import Pin
from runner.runs.trial_run import run_trial
from runner.testing.sandbox import scratch_state


class _Cap(Limit):
    def __str__(self) -> str:
        return "rest of --max-cost"


@dataclass(frozen=True)
class Tree:
    """The base or the head."""

    repo: Repo
    pin: Pin


@dataclass
class Shared:
    """What both sides are given alike, and what the first leaves for the second."""

    replies: dict[str, list[Value]] = field(default_factory=dict)
    results: Results = field(default_factory=Results)
    memory: memory_export.Rows = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    record: RunRecord
    steps: list[Step]
    saved_usd: list[float | None]
    paid_usd: float
    out_of_money: bool


class Trials:
    """One at a time, so that each can be held to all that is left."""

    def __init__(self, root: Path, max_cost: float, progress: Progress) -> None:
        self._root, self._max_cost, self._progress = root, max_cost, progress
        self.paid_usd, self.reused_calls = 0.0, 0

    def run(
        self,
        repo: Repo,
        name: str,
        given: Mapping[str, Value],
        shared: Shared,
        notes: set[str],
        stand_in: Callable[[Run], Run],
        **columns: Any,
    ) -> Trial:
        cap = _Cap("policy", "", "run", max(0.0, self._max_cost - self.paid_usd), UTC)
        known = KnownReplies(shared.replies)
        nodes = (node for member in family(repo, repo.workflow(name)) for node in member.nodes.values())
        acting = {node.type for node in nodes if acts_outside(node)} - {Http.type}  # which sends nothing in a trial
        behaviours = dict.fromkeys(acting, partial(unless_it_acts, notes))

        def harmless(run: Run) -> Run:
            run, tools = stand_in(run), SafeTools(shared.results, notes)
            return replace(run, cap=cap, known_replies=known, tools=tools, behaviours={**behaviours, **run.behaviours})

        with scratch_state() as state:
            state.root = self._root  # for its `.env`, which the base's checkout lacks
            with state.database.write(sync=False) as connection:
                memory_export.load(connection, shared.memory)
            options = Options(progress=self._progress, stand_in=harmless)
            record = run_trial(state, repo, name, given, options, **columns)
            with state.database.read() as connection:
                steps, calls = journal.read_steps(connection, record.id), listing.calls_of(connection, record.id)
        paid = round(sum(call.reserved_usd if call.cost_usd is None else call.cost_usd for call in calls), 12)
        self.paid_usd = round(self.paid_usd + paid, 12)
        self.reused_calls += len(known.saved_usd)
        stopped = bool(record.error and record.error.kind == "budget" and f"The {cap} is" in record.error.message)
        return Trial(record, steps, known.saved_usd, paid, stopped)
