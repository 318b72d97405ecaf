"""The most that can be billed if all goes wrong: every try of every call, on every model, with the dearest input."""

import math
from collections.abc import Callable

from runner.core.errors import Refused
from runner.kinds.limits import Budget
from runner.kinds.node import ModelCalls
from runner.language import prices
from runner.language.ceiling import Ceiling, Ceilings
from runner.language.input_bound import most_input_tokens
from runner.language.monthly import WINDOW_DAYS
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.workflow import Workflow
from runner.records.batches import PRICE_SHARE


class WorstCases(Ceilings):
    def __init__(
        self, settings: Settings, mounted: Callable[[Workflow, str], Workflow | None], *, batched: bool = False
    ) -> None:
        """`batched` is for the runs of a schedule that has a `deliver_by`."""
        super().__init__(settings, mounted)
        self._batched = batched

    def _capped(self, ceiling: Ceiling, budget: Budget) -> Ceiling:
        return Ceiling(ceiling.calls, run_within(ceiling.usd, budget))

    def _visit(self, workflow: Workflow, name: str) -> Ceiling:
        node = workflow.nodes[name]
        tries = 1 + node.retries.count
        if not node.is_mount:
            return sum((self._tried(workflow, calls, tries) * calls.most for calls in node.model_calls()), Ceiling())
        # A mount is tried again only after its own time-out, and its tries share the child's `run` budget.
        once, child = super()._visit(workflow, name), self._mounted(workflow, name)
        return self._capped(once * tries, child.budget) if child and node.timeout else once

    def _tried(self, workflow: Workflow, calls: ModelCalls, tries: int) -> Ceiling:
        """One call, with every try on every model, since a try that fails may be billed all the same."""
        try:
            ladder = self._settings.ladder(calls.model or workflow.model)
        except Refused:
            return Ceiling(1, math.inf)
        once = [_one_try(model, calls) for model in ladder]
        total = sum(once, Ceiling()) * tries
        if self._batched and ladder[0].batch and ladder[0].kind.has_batches:  # it may answer too late to be used
            total += Ceiling(1, once[0].usd * PRICE_SHARE)
        return total


def _one_try(model: prices.Model, calls: ModelCalls) -> Ceiling:
    usd = prices.highest_cost(model, most_input_tokens(calls.max_input_tokens), calls.max_tokens)
    return Ceiling(1, math.inf if usd is None else usd)


def run_within(usd: float, *budgets: Budget) -> float:
    """A run can outlast a day or a month, so only `run` budgets cap it. None caps an unknown price."""
    return min([usd, *(budget.run for budget in budgets if budget.run is not None)]) if usd < math.inf else usd


def worst_of_schedule(schedule: Schedule, attempt: Ceiling, runs: int, *budgets: Budget) -> tuple[float, float]:
    """USD for a run and for a month of `runs`. Its own budget always applies, and so do any others given."""
    budgets = (schedule.budget, *budgets)
    run = run_within((attempt * (1 + schedule.retries.count)).usd, *budgets)
    month = run * runs if runs else 0.0
    return run, month_within(month, *budgets) if month < math.inf else month


def month_within(usd: float, *budgets: Budget) -> float:
    caps = [budget.amounts() for budget in budgets]
    return min([usd, *(min(cap.get("month", math.inf), cap.get("day", math.inf) * WINDOW_DAYS) for cap in caps)])
