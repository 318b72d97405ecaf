"""The daemon's life: start, repeat its tasks, drain."""

import importlib
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import filelock

from runner.base import events
from runner.base.errors import Refused
from runner.daemon import upkeep
from runner.daemon.current import Current
from runner.daemon.follower import Follower, Signing
from runner.daemon.postman import Postman
from runner.daemon.queue import WORKER, RunQueue
from runner.daemon.tasks import Task
from runner.daemon.timekeeper import Timekeeper
from runner.daemon.trouble import Trouble
from runner.daemon.worker import Worker
from runner.gitsync.upstream import Upstream
from runner.gitsync.worktree import worktree_of
from runner.runs.admission import Live
from runner.runs.state import State
from runner.runs.stopping import fail_overdue

_FIRST_FETCH_SECONDS = 30
_LAST_LETTERS_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Config:
    url: str | None
    ref: str
    path: str
    poll: int
    signing: Signing
    concurrency: int
    drain: int


def serve(state: State, config: Config, stop: threading.Event) -> None:
    upstream = _upstream(state, config)
    state.prepare()
    try:
        with filelock.FileLock(state.home / "daemon.lock", blocking=False):
            Daemon(state, config, upstream, stop).serve()
    except filelock.Timeout:
        hint = "Stop it first. Several daemons need PostgreSQL and a state folder each."
        raise Refused(f"Another daemon is already running on {state.home}.", hint) from None


def _upstream(state: State, config: Config) -> Upstream:
    if config.url:
        url = str(Path(config.url).resolve()) if Path(config.url).exists() else config.url
        prefix = "".join(f"{part}/" for part in Path(config.path).parts if part != "/")
        return Upstream(state.mirror, prefix, config.ref, url)
    if config.path:
        raise Refused("--path needs --repo.", "For a folder of this repository, use -C.")
    tree = worktree_of(state.root)
    if tree is None or tree.commit is None:
        raise Refused("The daemon runs committed files, and there is no commit here.", "Commit them to git first.")
    return Upstream(tree.repository, tree.prefix, config.ref)


class Daemon:
    def __init__(self, state: State, config: Config, upstream: Upstream, stop: threading.Event) -> None:
        self.state, self.config, self.stop = state, config, stop
        self.current = Current(state)
        self.trouble = Trouble(state, self.current.alert_addresses)
        self.follower = Follower(state, upstream, config.signing, self.current, stop)
        self.worker = Worker(state, WORKER, self.current, self.trouble, stop)
        self.postman = Postman(state, self.trouble)

    def serve(self) -> None:
        events.info("daemon.starting", version=version("cronograph"), state=str(self.state.home))
        importlib.import_module("runner.engine.execution")  # now, so that the first slot does not wait for it
        self._first_commit()
        if self.stop.is_set():
            return events.info("daemon.stopped")
        queue = RunQueue(self.state.database, self.worker.work, self.config.concurrency)
        timekeeper = Timekeeper(self.state, self.current, queue, self.trouble, self.follower.deployed)
        tasks = [Task("keep time", 1, timekeeper.beat, self.trouble)]
        queue.start()
        timekeeper.follow()
        tasks += self._start_tasks(timekeeper, queue)
        events.info("daemon.started")
        self.stop.wait()
        events.info("daemon.draining", seconds=self.config.drain)
        for task in tasks:
            task.stop()
        timekeeper.stop()
        queue.drain(self.config.drain)
        self.postman.drain(_LAST_LETTERS_SECONDS)
        for task in tasks:
            task.join(1)
        events.info("daemon.stopped")

    def _first_commit(self) -> None:
        """The ref is judged before the clock starts, so that no slot is caught up with files that are out of date."""
        self.state.database.patience = math.inf  # a paid reply is held until the ledger takes it
        with self.trouble.reported("load the last good commit"):
            self.current.refresh()
        with self.trouble.reported("follow the repository"):
            self.follower.poll(_FIRST_FETCH_SECONDS)
        # A remote may yet get a good commit, or come back. Whoever starts it on this folder is there to mend it.
        if not self.current.live and not self.config.url and not self.stop.is_set():
            if self.follower.problem:
                raise self.follower.problem
            self.current.refresh()

    def _start_tasks(self, timekeeper: Timekeeper, queue: RunQueue) -> list[Task]:
        def with_live(work: Callable[[Live], None]) -> Callable[[], None]:
            return lambda: work(live) if (live := self.current.live) else None

        def admit() -> None:
            self.current.refresh()
            timekeeper.catch_up()

        def sweep() -> None:
            upkeep.note_alive(self.state)
            fail_overdue(self.state.database)
            timekeeper.requeue_lost()

        def tidy(live: Live) -> None:
            upkeep.prune(self.state, live)
            upkeep.remove_checkouts(self.state, live)
            queue.forget_finished()

        def heartbeat(live: Live) -> None:
            if timekeeper.running and not self.trouble.recent:
                upkeep.send_heartbeat(live)

        admitting = Task("admit slots", 1, admit, self.trouble)
        posting = Task("send from the outbox", 1, self.postman.round, self.trouble)

        def after_a_run() -> None:
            admitting.wake()
            posting.wake()

        self.worker.finished, timekeeper.fired = after_a_run, admitting.wake
        return [
            admitting,
            posting,
            Task("follow the repository", self.config.poll, self.follower.poll, self.trouble, at_once=False),
            Task("keep the ledger up to date", 5, sweep, self.trouble),
            Task("tidy up", 600, with_live(tidy), self.trouble),
            Task("send the heartbeat", 60, with_live(heartbeat), self.trouble),
        ]
