"""APScheduler, with our own trigger: its `CronTrigger` is not standard cron."""

import heapq
import threading
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta

from apscheduler.events import EVENT_SCHEDULER_STARTED
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.blocking import BlockingScheduler
from apscheduler.triggers.base import BaseTrigger

from runner.core import events
from runner.core.cron import Timing
from runner.core.errors import CronographError
from runner.core.times import now

_LONGEST_PAUSE = timedelta(seconds=5)
_LATEST_ON_TIME = timedelta(seconds=60)


class SlotTrigger(BaseTrigger):  # type: ignore[misc]
    """One for all the schedules, since adding a job for each is slow when there are thousands."""

    def __init__(self, fire: Callable[[str], None]) -> None:
        self._fire = fire
        self._lock = threading.Lock()
        self._timings: dict[str, Timing] = {}
        self._upcoming: list[tuple[datetime, str]] = []
        """A heap of each schedule's next slot."""

    def follow(self, timings: Mapping[str, Timing], moment: datetime, *, afresh: bool) -> None:
        with self._lock:
            same = set() if afresh else {name for name in timings if self._timings.get(name) == timings[name]}
            self._timings = dict(timings)
            self._upcoming = sorted(entry for entry in self._upcoming if entry[1] in same)
            for name in timings.keys() - same:
                self._plan(name, moment)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        """Fires the schedules whose slots have come, as APScheduler asks this whenever its job is due."""
        with self._lock:
            while self._upcoming and self._upcoming[0][0] <= now:
                _, name = heapq.heappop(self._upcoming)
                self._plan(name, now)  # never a past slot: one firing admits every slot that is due
                self._fire(name)
            return self._upcoming[0][0] if self._upcoming else None

    def _plan(self, name: str, moment: datetime) -> None:
        try:
            slot = self._timings[name].after(moment)
        except CronographError:  # a calendar's fault must not stop the other schedules; admission reports it
            slot = moment + _LATEST_ON_TIME
        if slot:
            heapq.heappush(self._upcoming, (slot, name))


class Clock:
    def __init__(self, fire: Callable[[str], None], awake_since: datetime | None) -> None:
        """`fire` is given a schedule's name, and must not wait. The slots that are due follow from the ledger."""
        self._trigger = SlotTrigger(fire)
        self._lock = threading.Lock()
        self._last_read = now()
        self.awake_since = awake_since or self._last_read
        self._scheduler = BlockingScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(1)},
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1000},
        )
        started = threading.Event()
        self._scheduler.add_listener(lambda _: started.set(), EVENT_SCHEDULER_STARTED)
        # The thread is ours, since `BackgroundScheduler` does not say when its own has died.
        self._thread = threading.Thread(target=self._scheduler.start, name="APScheduler", daemon=True)
        self._thread.start()
        while self._thread.is_alive() and not started.wait(0.1):
            pass

    def follow(self, timings: Mapping[str, Timing], *, afresh: bool = False) -> None:
        """`afresh` is for after the clock was set, when the times that were worked out no longer hold."""
        self._trigger.follow(timings, datetime.now(UTC), afresh=afresh)  # by the time that APScheduler reads
        self._scheduler.add_job(lambda: None, self._trigger, id="slots", replace_existing=True)

    def on_time_from(self) -> datetime:
        """The time from which a slot that is due counts as on time. Call it every second or so.

        A longer gap means that the machine slept, the process was stopped or the clock was set. All count as downtime.
        """
        with self._lock:
            moment = now()
            if abs(gap := moment - self._last_read) > _LONGEST_PAUSE:
                events.warning("clock.jumped", seconds=round(gap.total_seconds()))
                self.awake_since = moment
            self._last_read = moment
            return max(self.awake_since, moment - _LATEST_ON_TIME)

    def wake(self) -> None:
        """The scheduler would sleep through a jump of the clock."""
        self._scheduler.wakeup()

    @property
    def running(self) -> bool:
        return bool(self._scheduler.running and self._thread.is_alive())

    def stop(self) -> None:
        self._scheduler.shutdown()
        self._thread.join()
