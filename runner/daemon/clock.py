"""APScheduler, with our own trigger: its `CronTrigger` is not standard cron."""

import contextlib
import threading
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta

from apscheduler.events import EVENT_SCHEDULER_STARTED
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.blocking import BlockingScheduler
from apscheduler.triggers.base import BaseTrigger

from runner.core import events
from runner.core.cron import Timing
from runner.core.errors import CronographError
from runner.core.times import now

_LONGEST_PAUSE = timedelta(seconds=5)
_LATEST_ON_TIME = timedelta(seconds=60)


class SlotTrigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, timing: Timing) -> None:
        self.timing = timing

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        # Never a past slot: a firing admits every slot that is due, so one is enough after any pause.
        try:
            return self.timing.after(max(previous_fire_time or now, now))
        except CronographError:  # a calendar's fault must not stop the other schedules; admission reports it
            return now + _LATEST_ON_TIME


class Clock:
    def __init__(self, fire: Callable[[str], None], awake_since: datetime | None) -> None:
        """`fire` is given a schedule's name, and must not wait. The slots that are due follow from the ledger."""
        self._fire = fire
        self._lock = threading.Lock()
        self._last_read = now()
        self.awake_since = awake_since or self._last_read
        self._timings: dict[str, Timing] = {}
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
        for name in self._timings.keys() - timings.keys():
            with contextlib.suppress(JobLookupError):  # one with no slot left has gone by itself
                self._scheduler.remove_job(name)
        for name, timing in timings.items():
            if afresh or self._timings.get(name) != timing:
                self._scheduler.add_job(self._fire, SlotTrigger(timing), [name], id=name, replace_existing=True)
        self._timings = dict(timings)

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
