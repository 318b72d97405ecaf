"""`daemon --once`: the daemon with no clock. It admits what is due, works until nothing is left, and stops."""

import contextlib
import sqlite3
import threading
import time
from dataclasses import replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from runner.calendars.days_off import UnusableCalendar
from runner.core import events
from runner.core.times import now
from runner.daemon import housekeeping
from runner.daemon.backlog import Backlog, read_backlog
from runner.daemon.instance_lock import lock_instance
from runner.daemon.main import Config, Daemon, upstream_of
from runner.daemon.slot_dispatcher import SlotDispatcher
from runner.daemon.tasks import Task
from runner.git.upstream import Upstream
from runner.language.repo import Repo
from runner.ledger import deployment, outbox, schedules
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.runs.admission import admit_newest, slot_to_catch_up
from runner.runs.batches.tending import tend_due
from runner.runs.lateness import alert_late_runs
from runner.runs.stopping import fail_overdue

_PATIENCE = timedelta(seconds=30)
"""How long it waits in all, with nothing else to do, for retries and deliveries that are not yet due."""
_START_MAY_SLIP = timedelta(minutes=20)  # with the ten that a batch is given to be cancelled
_LONGEST_TROUBLE_SECONDS = 60
_LOOK_SECONDS = 0.2


def serve_once(state: State, config: Config, stop: threading.Event) -> bool:
    """Gives whether all went well."""
    upstream = upstream_of(state, config)
    with lock_instance(state) as name:
        once = _Once(state, config, upstream, name, stop)
        once.serve()
        return once.conclude()


class _Untimed(SlotDispatcher):
    def follow(self, *, afresh: bool = False) -> None:
        """No slot fires, or a frequent schedule would keep it from ever ending."""


class _Once(Daemon):
    dispatcher_class = _Untimed

    def __init__(self, state: State, config: Config, upstream: Upstream, name: str, stop: threading.Event) -> None:
        super().__init__(state, config, upstream, name, stop)
        self.follower.portable, self.follower.deploying = True, self._backdate
        self._began = self._admitted = self._looked = now()
        self._patience, self._idle_looks = _PATIENCE, 0
        self._owed: set[str] | None = None
        self._missed: list[str] = []
        self._done = threading.Event()
        with state.database.read() as connection:
            known = deployment.get(connection)
            self._last_alive: datetime | None = known.alive if known else None
            self._given_up = {one.id for one in outbox.unsent(connection, self._began) if one.status == "failed"}

    def _backdate(self, connection: sa.Connection, repo: Repo, moment: datetime) -> None:
        """A new or retimed schedule may have been committed at any time since the last start, so its slot counts."""
        for name, row in schedules.every(connection).items():
            if row.timing and row.cursor == moment:
                try:
                    slot = slot_to_catch_up(repo, name, self._last_alive, moment)
                except UnusableCalendar:
                    continue
                schedules.put(connection, name, cursor=slot - timedelta(microseconds=1) if slot else moment)

    def wait(self, dispatcher: SlotDispatcher) -> None:
        # In a thread of its own, so that a ledger that hangs cannot hide a signal.
        looking = Task("finish what is due", _LOOK_SECONDS, lambda: self._look(dispatcher), self.reporter)
        calm = time.monotonic()
        while not self._done.wait(_LOOK_SECONDS) and not self.stop.is_set():
            calm = calm if self.reporter.recent else time.monotonic()
            if time.monotonic() - calm > _LONGEST_TROUBLE_SECONDS:
                break
        looking.stop()
        looking.join(1)

    def _look(self, dispatcher: SlotDispatcher) -> None:
        if self._done.is_set() or self.stop.is_set():
            return
        if self._owed is None:
            fail_overdue(self.state.database)  # an expired approval must not block the next slot
            tend_due(self.state, every_one=True)
            self._owed = set(self.current.live.repo.schedule_paths if self.current.live else ())
            self._looked = now()  # fetching and testing the commit was work, and used up no patience
        dispatcher.dispatch_all()
        alert_late_runs(self.state.database)
        self.outbox_worker.round()
        backlog, moment = self._backlog(), now()
        if not backlog.under_way:
            self._patience = max(timedelta(0), self._patience - (moment - self._looked))
        self._looked, horizon = moment, moment + self._patience
        # What the last start left comes first, or the new slot would be skipped as an overlap.
        ready = self._owed - backlog.schedules_busy_by(horizon)
        for name in sorted(ready):
            self._admit(name)
        # Twice, since a run that has just ended may have cleared the way for another.
        busy = ready or self._owed or backlog.is_busy_by(horizon) or self._stays_for_a_batch(backlog)
        self._idle_looks = 0 if busy else self._idle_looks + 1
        if self._idle_looks > 1:
            self._done.set()

    def _stays_for_a_batch(self, backlog: Backlog) -> bool:
        """While its patience lasts, and for as long as it takes if the next start is likely to be too late."""
        gap = self._began - (self._last_alive or self._began)
        next_start = now() + gap + _START_MAY_SLIP
        return any(self._patience or run.not_before < next_start for run in backlog.in_batches())

    def _admit(self, name: str) -> None:
        self.current.refresh()
        live = self.current.live
        assert live
        assert self._owed is not None
        if name in live.repo.schedule_paths:
            try:
                with logged_write(self.state.database) as connection:
                    lost = admit_newest(connection, live, name)
            except UnusableCalendar as error:  # trying again would not help, and would hold up the other schedules
                self.reporter.report("admit a slot", error)
                lost = f"The slots of {name} are not known. {error.message}"
            self._missed += [lost] if lost else []
        self._owed.discard(name)
        self._admitted = now()

    def _backlog(self) -> Backlog:
        # Another daemon never runs out of work, so what comes later is left to it.
        until = self._admitted if self.state.shared and self.peers.others_alive() else None
        with self.state.database.read() as connection:
            backlog = read_backlog(connection, self._began, self._given_up, until)
        return replace(backlog, active=[run for run in backlog.active if run.id not in self.worker.declined])

    def conclude(self) -> bool:
        backlog = self._backlog()
        failures = backlog.failures()
        failures += self._missed
        failures += [f"The run {run} was left in the queue. {why}" for run, why in self.worker.declined.copy().items()]
        if problem := self.follower.problem:
            failures.append(f"The newest commit is not applied. {str(problem).splitlines()[0]}")
        if self.reporter.any_reported:
            failures.append("One of the daemon's own tasks failed. See `daemon.trouble` above.")
        if self._owed is None or self._owed:
            failures.append("It was stopped before it had looked at every schedule.")
        elif self.current.live and not self.reporter.any_reported:
            housekeeping.send_heartbeat(self.current.live)
        if not self.state.shared:  # so that a copy of ledger.db alone is whole
            with contextlib.closing(sqlite3.connect(self.state.ledger_file)) as ledger:
                ledger.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (events.error if failures else events.info)("daemon.finished", failures=failures, waiting=backlog.waiting())
        return not failures
