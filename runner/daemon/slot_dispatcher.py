"""Turns the clock's firings into admitted runs, and admitted runs into jobs."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta

import sqlalchemy as sa

from runner.core import events
from runner.core.errors import CronographError
from runner.core.times import now
from runner.daemon.applied_commit import AppliedCommit
from runner.daemon.clock import Clock
from runner.daemon.fault_reporter import FaultReporter
from runner.daemon.queue import LOOK_SECONDS, RunQueue
from runner.ledger import deployment, runs, schedules
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.records.run import ACTIVE, EVENTS
from runner.runs.admission import admit_due
from runner.runs.following import start_followers

_SOON = timedelta(seconds=LOOK_SECONDS)


class SlotDispatcher:
    def __init__(
        self,
        state: State,
        current: AppliedCommit,
        queue: RunQueue,
        reporter: FaultReporter,
        awake_since: datetime | None,
    ) -> None:
        self._database, self._current, self._queue, self._reporter = state.database, current, queue, reporter
        self._clock = Clock(self._fire, awake_since)
        self._owed: set[str] = set()
        """Schedules that have fired, whose admission failed, or that may have missed slots."""
        self.fired: Callable[[], None] = lambda: None
        self._stopped = False
        self._lock = threading.Lock()
        self._followed_since = self._clock.awake_since

    def follow(self, *, afresh: bool = False) -> None:
        """Set the clock to the applied commit's schedules."""
        with self._lock:
            if self._stopped or not (live := self._current.live):
                return
            enabled = [schedule for schedule in map(live.repo.schedule, live.repo.schedule_paths) if schedule.enabled]
            timings = {schedule.name: schedule.timing(live.repo.settings) for schedule in enabled if schedule.timed}
            self._clock.follow(timings, afresh=afresh)
            with self._database.read() as connection:
                cursors = {name: row.cursor for name, row in schedules.every(connection).items() if row.cursor}
            moment = now()
            for name in timings.keys() & cursors.keys():
                try:
                    if cursors[name] > moment or ((slot := timings[name].after(cursors[name])) and slot <= moment):
                        self._owed.add(name)
                except CronographError:  # a calendar's fault must not stop the other schedules; admission reports it
                    self._owed.add(name)

    def keep_time(self) -> None:
        """Never waits for the ledger, or a slow one would pass for sleep."""
        self._clock.on_time_from()
        self._clock.wake()
        if not self.running and not self._stopped:
            raise CronographError("Its scheduler has stopped, so no slot fires.", "Restart the daemon.")

    def catch_up(self) -> None:
        if (awake_since := self._clock.awake_since) != self._followed_since:
            self.follow(afresh=True)
            self._followed_since = awake_since
        for name in sorted(self._owed.copy()):
            if self._stopped:
                return
            with self._reporter.reported("admit a slot"):
                self._admit(name)
        self.dispatch_all()

    def _fire(self, name: str) -> None:
        self._owed.add(name)
        self.fired()

    def _admit(self, name: str) -> None:
        self._owed.discard(name)
        live, admitted = self._current.live, False
        assert live
        try:
            with logged_write(self._database) as connection:
                applied = deployment.get(connection)
                if not applied or applied.commit != live.pin.commit:
                    return  # owed until the new commit is loaded
                if name in live.repo.schedule_paths:
                    on_time_from = self._clock.on_time_from()
                    admit_due(connection, live, name, now(), on_time_from)
                    self._dispatch(connection, name)
            admitted = True
            self._queue.hurry()
        finally:
            if not admitted:
                self._owed.add(name)

    def dispatch_all(self) -> None:
        """Runs that no job carries yet: those queued behind another, to be retried, or asked for by a person."""
        if live := self._current.live:
            with self._reporter.reported("start a schedule after another"):
                start_followers(self._database, live)
        with self._database.read() as connection:
            active = runs.with_status(connection, ACTIVE)
        for name in {run.schedule for run in _startable(active)}:
            with self._database.write() as connection:
                if name:
                    schedules.locked(connection, name)
                self._dispatch(connection, name)
        # One that is running may be a dead worker's, whose job is back in the queue.
        if any(run.status != "waiting" and (run.not_before or run.created) < now() + _SOON for run in active):
            self._queue.hurry()

    def _dispatch(self, connection: sa.Connection, schedule: str | None) -> None:
        active = [run for run in runs.with_status(connection, ACTIVE, schedule) if run.schedule == schedule]
        for run in _startable(active):
            if runs.locked(connection, run.id).job is None:
                delay = (run.not_before - now()).total_seconds() if run.not_before else 0
                runs.update(connection, run.id, job=self._queue.enqueue(connection, run.id, delay))

    def requeue_lost(self) -> None:
        """A job can end with its run unfinished, as when the queue gave up on it. The run then gets another."""
        with self._database.read() as connection:
            jobs = {run.job: run.id for run in runs.with_status(connection, ("queued", "running")) if run.job}
        for job in self._queue.lost(list(jobs)):
            with logged_write(self._database) as connection:
                run = runs.locked(connection, jobs[job])
                if run.job == job and run.status in ("queued", "running") and job not in self._queue.working:
                    runs.update(connection, run.id, job=None, status="queued")
                    events.warning("run.requeued", id=run.id, schedule=run.schedule)

    @property
    def running(self) -> bool:
        return self._clock.running

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._clock.stop()


def _startable(active: list[runs.RunRow]) -> list[runs.RunRow]:
    """A slot's run waits for its schedule's earlier runs. One that has started before, or a person's, does not.

    An event's run waits only for those at work, since an approval or a retry may be hours away.
    """
    moment = now()
    ahead: set[str | None] = set()
    at_work = {
        run.schedule
        for run in active
        if run.status == "running" or (run.status == "queued" and run.job and (run.not_before or moment) <= moment)
    }
    ready = []
    for run in active:
        blocked = ahead if run.trigger == "schedule" else at_work if run.trigger in EVENTS else set()
        if run.status == "queued" and not run.job and not run.owner and (run.started or run.schedule not in blocked):
            ready.append(run)
            at_work.add(run.schedule)
        ahead.add(run.schedule)
    return ready
