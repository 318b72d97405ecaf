"""The daemon's life: start, repeat its tasks, drain."""

import functools
import gc
import importlib
import math
import socket
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from runner.core import events
from runner.core.errors import Refused
from runner.core.times import now
from runner.daemon import housekeeping
from runner.daemon.applied_commit import AppliedCommit
from runner.daemon.fault_reporter import FaultReporter
from runner.daemon.follower import Follower
from runner.daemon.free_memory import limit_page_caches, return_free_memory
from runner.daemon.instance_lock import lock_instance
from runner.daemon.ledger_watch import LedgerWatch
from runner.daemon.outbox_worker import OutboxWorker
from runner.daemon.peers import Peers
from runner.daemon.queue import LOOK_SECONDS, RunQueue
from runner.daemon.slot_dispatcher import SlotDispatcher
from runner.daemon.tasks import Task
from runner.daemon.worker import Worker
from runner.git.upstream import Upstream
from runner.git.worktree import worktree_of
from runner.ledger import ownership, spend_totals
from runner.ledger.state import State
from runner.runs.batches.tending import tend_due
from runner.runs.delays import alert_stalled_runs
from runner.runs.lateness import alert_late_runs
from runner.runs.stopping import fail_overdue

_FIRST_FETCH_SECONDS = 30
_LAST_MESSAGES_SECONDS = 10
_OBJECTS_BETWEEN_COLLECTIONS = 2000  # other commands collect rarely, and this one lives for months
_PEERS_ADMIT_WITHIN = timedelta(seconds=10)


@dataclass(frozen=True, kw_only=True)
class Config:
    url: str | None
    ref: str
    path: str
    poll: int
    signed: bool
    allowed_signers: Path | None
    concurrency: int
    drain: int
    worker_timeout: int
    listen: tuple[str, int] | None
    public_url: str | None
    once: bool = False


def serve(state: State, config: Config, stop: threading.Event) -> None:
    limit_page_caches()
    upstream = upstream_of(state, config)
    with lock_instance(state) as name:
        Daemon(state, config, upstream, name, stop).serve()


def upstream_of(state: State, config: Config) -> Upstream:
    signing = config.signed, config.allowed_signers
    if config.url:
        url = str(Path(config.url).resolve()) if Path(config.url).exists() else config.url
        prefix = "".join(f"{part}/" for part in Path(config.path).parts if part != "/")
        return Upstream(state.mirror, prefix, config.ref, url, *signing)
    if config.path:
        raise Refused("--path needs --repo.", "For a folder of this repository, use -C.")
    tree = worktree_of(state.root)
    if tree is None or tree.commit is None:
        raise Refused("The daemon runs committed files, and there is no commit here.", "Commit them to git first.")
    return Upstream(tree.repository, tree.prefix, config.ref, None, *signing)


class Daemon:
    dispatcher_class = SlotDispatcher

    def __init__(self, state: State, config: Config, upstream: Upstream, name: str, stop: threading.Event) -> None:
        self.state, self.config, self.name, self.stop = state, config, name, stop
        with state.database.read() as connection:
            ownership.require(connection, state.environment)
        self._upstream = upstream
        self.current = AppliedCommit(state)
        self.reporter = FaultReporter(state, self.current.alert_addresses)
        self.follower = Follower(state, upstream, self.current, stop)
        self.worker = Worker(state, name, self.current, self.reporter, stop)
        self.outbox_worker = OutboxWorker(state, self.reporter)
        self.peers = Peers(state.database, name, config.worker_timeout)
        self._ledger_watch = None if state.shared else LedgerWatch(state)
        self._dispatcher: SlotDispatcher | None = None
        self._urgent: list[Task] = []

    def serve(self) -> None:
        events.info("daemon.starting", version=version("cronograph"), state=str(self.state.home), worker=self.name)
        importlib.import_module("runner.engine.execution")  # now, so that the first slot does not wait for it
        gc.freeze()  # the modules, so that no collection walks them again
        self._first_commit()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        if not self.stop.is_set():
            self._work()
        events.info("daemon.stopped")

    def faults(self) -> list[str]:
        """Why schedules may not be firing."""
        checks = {
            "The scheduler is not running.": not (self._dispatcher and self._dispatcher.running),
            "No commit is applied.": not self.current.live,
        }
        troubles = [*self.reporter.recent_faults(of_ledger=False), *self._ledger_faults()]
        return [fault for fault, holds in checks.items() if holds] + troubles

    def _ledger_faults(self) -> list[str]:
        return self.reporter.recent_faults(of_ledger=True)

    def wake(self) -> None:
        """There may be a run to start, or a message to send."""
        for task in self._urgent:
            task.wake()

    def wait(self, dispatcher: SlotDispatcher) -> None:
        """Returns when it is time to drain."""
        # A signal may land on another thread, and its handler then runs only once this one wakes.
        while not self.stop.wait(1):
            pass

    def _work(self) -> None:
        queue = RunQueue(self.state.database, self.name, self.worker.work, self.config.concurrency)
        # A slot that a live peer is about to admit was not missed, however lately this daemon woke.
        awake_since = now() - _PEERS_ADMIT_WITHIN if self.peers.others_alive() else self.follower.deployed
        dispatcher = self.dispatcher_class(self.state, self.current, queue, self.reporter, awake_since)
        self._dispatcher = dispatcher
        tasks = [Task("keep time", 1, dispatcher.keep_time, self.reporter)]
        with self._pages() as url:
            self.peers.url = url = self.config.public_url or url  # another daemon may serve it
            self.peers.join()
            alive = Task("tell the ledger it is alive", self.peers.interval, self.peers.note_alive, self.reporter)
            tasks.append(alive)
            queue.start(self._most_runs())

            def follow() -> None:
                dispatcher.follow()
                queue.limit(self._most_runs())

            self.current.changed = follow
            dispatcher.follow()
            tasks += self._start_tasks(dispatcher, queue)
            events.info("daemon.started", url=url)
            self.wait(dispatcher)
        events.info("daemon.draining", seconds=self.config.drain)
        for task in tasks:
            if task is not alive:  # its runs must not be taken from it while it drains
                task.stop()
        dispatcher.stop()
        queue.drain(self.config.drain)
        self.outbox_worker.drain(_LAST_MESSAGES_SECONDS)
        alive.stop()
        for task in tasks:
            task.join(1)
        with self.reporter.reported("sign off"):
            self.peers.leave()

    def _pages(self) -> AbstractContextManager[str | None]:
        if not self.config.listen:
            return nullcontext()
        from runner.web.server import serving
        from runner.web.site import Backend

        backend = Backend(self.state, lambda: self.current.live, self.faults, self.wake, self._ledger_faults)
        return serving(backend, *self.config.listen)

    def _most_runs(self) -> int | None:
        return self.current.live.repo.settings.concurrency if self.current.live else None

    def _first_commit(self) -> None:
        """The ref is judged before the clock starts, so that no slot is caught up with files that are out of date."""
        self.state.database.patience = math.inf  # a paid reply is held until the ledger takes it
        self.state.database.on_wait = functools.partial(self.reporter.report, "record a call or a delivery")
        with self.reporter.reported("check its checkouts"):
            housekeeping.repair_checkouts(self.state, self._upstream, _FIRST_FETCH_SECONDS)
        with self.reporter.reported("load the last good commit"):
            self.current.refresh()
        with self.reporter.reported("follow the repository"):
            self.follower.poll(_FIRST_FETCH_SECONDS)
        # A remote may yet get a good commit, or come back. Whoever starts it on this folder is there to fix it.
        if not self.current.live and not self.config.url and not self.stop.is_set():
            if self.follower.problem:
                raise self.follower.problem
            self.current.refresh()

    def _start_tasks(self, dispatcher: SlotDispatcher, queue: RunQueue) -> list[Task]:
        def admit() -> None:
            self.current.refresh()
            dispatcher.catch_up()

        def update_ledger() -> None:
            if self._ledger_watch:
                self._ledger_watch.stamp()
            housekeeping.note_alive(self.state)
            fail_overdue(self.state.database)
            dispatcher.requeue_lost()
            if live := self.current.live:
                alert_stalled_runs(self.state.database, live.repo)

        def tend_batches() -> None:
            if tend_due(self.state):
                self.wake()

        def alert_late() -> None:
            if alert_late_runs(self.state.database):
                self.wake()

        def remove_old_data() -> None:
            if live := self.current.live:
                housekeeping.prune(self.state, live)
                housekeeping.remove_checkouts(self.state, live)
                queue.forget_finished()

        def heartbeat() -> None:
            if (live := self.current.live) and not self.faults():
                housekeeping.send_heartbeat(live)

        # Both are woken by a slot and by the end of a run, so they need look only rarely by themselves.
        admitting = Task("admit slots", LOOK_SECONDS, admit, self.reporter)
        sending = Task("send from the outbox", LOOK_SECONDS, self.outbox_worker.round, self.reporter)
        self._urgent = [admitting, sending]
        self.worker.finished, dispatcher.fired = self.wake, admitting.wake
        tasks = [
            admitting,
            sending,
            Task("keep the ledger up to date", 5, update_ledger, self.reporter),
            Task("look after batches", 1, tend_batches, self.reporter),
            Task("look for late runs", LOOK_SECONDS, alert_late, self.reporter),
            Task("tidy up", 600, remove_old_data, self.reporter),
        ]
        if not self.config.once:
            run_it_all = f"run the applied commit's Python on {socket.gethostname()}"
            tasks += [
                Task(run_it_all, 10, self.current.check_dependencies, self.reporter),
                Task("follow the repository", self.config.poll, self.follower.poll, self.reporter, at_once=False),
                Task("sum the spend", 60, lambda: spend_totals.catch_up(self.state.database), self.reporter),
                Task("send the heartbeat", 60, heartbeat, self.reporter),
                Task("return free memory", 30, return_free_memory, self.reporter),
            ]
        if self.state.shared:
            recover = functools.partial(self.peers.recover, queue)
            tasks.append(Task("recover dead workers' runs", self.peers.interval, recover, self.reporter))
        return tasks
