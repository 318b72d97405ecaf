"""The most runs that events can start, for a schedule's ceiling."""

from collections.abc import Callable

from runner.language.monthly import WINDOW_DAYS, Runs, most_slots
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.language.triggers import Causes


class EventRuns:
    def __init__(
        self, repo: Repo, find: Callable[[str], Schedule | None], slots: Callable[[Schedule], Runs] = most_slots
    ) -> None:
        """`find` gives None for a schedule that is broken."""
        self._repo, self._find, self._slots = repo, find, slots
        self._totals: dict[str, Runs | None] = {}

    def of(self, schedule: Schedule) -> Runs:
        """Raises ValueError if there is no bound, for a reason that lint reports."""
        if not schedule.on or not schedule.enabled:
            return Runs()
        cap = Runs(schedule.max_runs.day, schedule.max_runs.day * WINDOW_DAYS) if schedule.max_runs else None
        if schedule.on.webhook:
            if not cap:
                raise ValueError("a webhook has no `max_runs`")
            return cap
        # It starts no more often than the rarest of those that it waits for.
        bounds = [self._total(name) for name in Causes.of(schedule, self._repo).awaited(self._find)]
        bounds += [cap] if cap else []
        return Runs(min(bound.day for bound in bounds), min(bound.month for bound in bounds))

    def _total(self, name: str) -> Runs:
        if name not in self._totals:
            self._totals[name] = None  # which a circle comes back to
            if schedule := self._find(name):
                slots, events = self._slots(schedule), self.of(schedule)
                self._totals[name] = Runs(slots.day + events.day, slots.month + events.month)
        if (total := self._totals[name]) is None:
            raise ValueError(f"{name} is broken, or in a circle")
        return total
