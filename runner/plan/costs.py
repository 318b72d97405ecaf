"""The ceilings and worst cases of one version, within every budget that applies.

The ceiling prices each call as if it used all of its node's `max_input_tokens` and `max_tokens`, at today's price with
no cache discount. A workflow's ceiling holds for any inputs. A schedule's uses its own inputs, so it can be lower.

| Part | Counts as |
|---|---|
| An agent | One call, or `max_turns` if it has tools. An `output_schema` adds one. |
| A router, supervisor, planner or model grader | Two calls, because an invalid reply is asked for again. |
| A planner's `compress` with a model | One call between each two steps. |
| A planner's `max_replans` | Two more calls and one more step for each. |
| A `summarise` | Two calls for each item. A check by a model's entailment adds four. |
| A map or a supervisor | Its dearest task, times `max_tasks` or a lower limit upstream. |
| An `opml` source's `limit` | No limit, because the file may list any number of feeds. |
| A `langgraph` node | `max_calls` calls. |
| A node with `on_error: route` | The node, and the dearer of its two branches. After a worker, both branches count. |
| A mount | The ceiling of its workflow, with its overrides and within its budget. |
| A webhook | 31 times `max_runs` in a month. |
| `on.after` | As many runs as the rarest schedule that it follows, within its own `max_runs`. |

The worst case allows four times the input, and bills every retry on every fallback. It also bills each batched call
both in the batch and directly, and counts the slots in an hour that a clock change repeats.

Budgets cap the dollars of both figures, but not the calls. Only a `run` budget caps the worst case of one run, because
a run can go on past midnight. If a model has no known price, the dollars are unknown whatever the budgets. Neither
figure allows for `--model` or `CRONOGRAPH_MODEL`.
"""

import importlib.util
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from runner.core.cron import slots
from runner.core.errors import CronographError
from runner.core.files import is_inside
from runner.kinds.limits import Budget
from runner.language import prices
from runner.language.ceiling import Ceiling, Ceilings
from runner.language.event_inputs import inputs_known_ahead
from runner.language.monthly import Runs, most_slots_with_repeats, schedule_ceiling
from runner.language.paths import references
from runner.language.run_counts import EventRuns
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.worst_case import WorstCases, month_within, run_within, worst_of_schedule
from runner.lint.rules.timezone import is_zone
from runner.plan.model import UNKNOWN, Cost, Firing
from runner.plan.version import Version

_NEXT_SLOTS = 3


class Costs:
    def __init__(self, version: Version, now: datetime) -> None:
        self._version, self._now = version, now
        self._settings = version.settings or Settings()
        self._policy = self._settings.policy.budget
        self._ceilings = Ceilings(self._settings, version.linter.mounted)
        self._event_runs = EventRuns(version.repo, version.linter.schedule)
        self._worst_live = WorstCases(self._settings, version.linter.mounted)
        self._worst_batched = WorstCases(self._settings, version.linter.mounted, batched=True)
        self._worst_event_runs = EventRuns(version.repo, version.linter.schedule, self._worst_slots)
        self.workflows = {name: self._of_workflow(name) for name in version.workflows}
        self.schedules = {name: self._of_schedule(version.linter.schedule(name)) for name in version.schedules}

    def month_usd(self, names: Iterable[str] | None = None) -> float | None:
        """Of these schedules together, or of all."""
        return self._together(names, lambda month: month.usd)

    def worst_month_usd(self, names: Iterable[str] | None = None) -> float | None:
        return self._together(names, lambda month: month.worst_usd)

    def _together(self, names: Iterable[str] | None, amount: Callable[[Cost], float | None]) -> float | None:
        """The schedules of one workflow share its budget, and all the policy's."""
        amounts: dict[str, list[float]] = defaultdict(list)
        for firing in self.schedules.values() if names is None else map(self.schedules.__getitem__, names):
            if (usd := amount(firing.month)) is None:
                return None
            amounts[firing.workflow or ""].append(usd)
        shares = [month_within(math.fsum(each), self._budget(name)) for name, each in amounts.items()]
        return month_within(math.fsum(shares), self._policy)

    def _budget(self, name: str) -> Budget:
        workflow = self._version.linter.declared(name)
        return workflow.budget if workflow else Budget()

    def _uncapped(self, name: str, schedule: Schedule | None = None) -> Ceiling | None:
        family = self._version.family(name)
        if not family.whole:
            return None
        workflow = family.members[0]
        inputs = inputs_known_ahead(schedule, workflow) if schedule else None
        ceiling = self._ceilings.of(replace(workflow, budget=Budget()), inputs)
        # No budget can hold a model that has no price, so that stays unknown under a mount's budget too.
        models = self._version.models(name).values()
        priced = all(model and prices.highest_cost(model, 1, 1) is not None for model in models)
        return ceiling if priced else Ceiling(ceiling.calls, math.inf)

    def _worst_attempt(self, name: str, schedule: Schedule | None = None) -> Ceiling:
        workflow = self._version.family(name).members[0]
        cases = self._worst_batched if schedule and schedule.deliver_by else self._worst_live
        return cases.of(workflow, inputs_known_ahead(schedule, workflow) if schedule else None)

    def _worst_slots(self, schedule: Schedule) -> Runs:
        named = schedule.timezone or self._settings.timezone
        return most_slots_with_repeats(schedule, ZoneInfo(named if named and is_zone(named) else "UTC"), self._now.year)

    def _of_workflow(self, name: str) -> Cost:
        if not (uncapped := self._uncapped(name)):
            return UNKNOWN
        worst = run_within(self._worst_attempt(name).usd, self._policy)
        return _cost(uncapped.within(self._budget(name)).within(self._policy), uncapped, worst)

    def _of_schedule(self, schedule: Schedule | None) -> Firing:
        if not schedule:
            return Firing()
        uncapped = self._uncapped(schedule.workflow, schedule)
        try:
            budgets, events = (self._budget(schedule.workflow), self._policy), self._event_runs.of(schedule)
            capped = schedule_ceiling(schedule, uncapped or Ceiling(), *budgets, events=events)
            most_runs = self._worst_slots(schedule).month + self._worst_event_runs.of(schedule).month
            when, upcoming = self._timing(schedule)
        except (ValueError, CronographError):  # lint reports the expression, the trigger or the `except`
            return Firing(schedule.workflow)
        run = month = UNKNOWN
        if uncapped:
            attempt = self._worst_attempt(schedule.workflow, schedule)
            worst_run, worst_month = worst_of_schedule(schedule, attempt, most_runs, *budgets)
            run, month = (
                _cost(capped.run, uncapped, worst_run),
                _cost(capped.month, uncapped * capped.runs, worst_month),
            )
        return Firing(schedule.workflow, when, upcoming, capped.runs, run, month if capped.runs else Cost())

    def _timing(self, schedule: Schedule) -> tuple[str, tuple[datetime, ...]]:
        if not schedule.enabled:
            return "Never: it is disabled", ()
        named = schedule.timezone or self._settings.timezone
        if not (is_zone(named) if named else not schedule.cron):
            return Firing.when, ()
        if not all(is_inside(one.path, self._version.repo.root) for one in references(schedule)):
            return Firing.when, ()
        if _lacks_a_library(schedule):
            return schedule.when(self._settings), ()
        timing, zone = schedule.timing(self._settings), schedule.zone(self._settings)
        upcoming = itertools.islice(slots(timing, self._now), _NEXT_SLOTS)
        return schedule.when(self._settings), tuple(slot.astimezone(zone) for slot in upcoming)


def _lacks_a_library(schedule: Schedule) -> bool:
    """As in the action, which then shows no next slots. No ceiling needs them, as none counts on a day off."""
    named = [one for one in schedule.except_ if not isinstance(one, str)]
    needed = {"holidays" for one in named if one.holidays} | {"recurring_ical_events" for one in named if one.calendar}
    return not all(map(importlib.util.find_spec, needed))


def _cost(capped: Ceiling, uncapped: Ceiling, worst_usd: float) -> Cost:
    if uncapped.usd == math.inf:
        return replace(UNKNOWN, calls=capped.calls)
    return Cost(capped.calls, capped.usd, uncapped.usd, worst_usd if worst_usd < math.inf else None)
