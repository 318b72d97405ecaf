"""The daemon's life: start, follow the committed files, drain."""

import signal
import threading
import time
from dataclasses import asdict

from runner.base.cron import slots
from runner.base.errors import Refused
from runner.base.records import ACTIVE
from runner.base.times import iso, now
from runner.daemon.clock import Clock
from runner.daemon.logs import log
from runner.daemon.queue import RunQueue
from runner.gitsync.worktree import resolve, worktree_of
from runner.ledger import runs, schedules
from runner.lint.gate import LintFailed, require_all_clean
from runner.runs.by_hand import carry_on, chosen_model
from runner.runs.execute import Options
from runner.runs.pin import Pin
from runner.runs.post import send_due
from runner.runs.state import State
from runner.spec.inputs import complete_inputs

_DRAIN_SECONDS = 60


class Daemon:
    def __init__(self, state: State, poll: int) -> None:
        self.state, self.poll = state, poll
        tree = worktree_of(state.root)
        if tree is None or tree.commit is None:
            raise Refused("The daemon runs committed files, and there is no commit here.", "Commit them to git first.")
        self.tree = tree
        self.load(tree.commit)
        self.queue = RunQueue(state.database, lambda run_id: self.work(run_id), concurrency=8)
        self.clock = Clock(self.admit)

    def load(self, commit: str) -> None:
        self.tried = commit
        pin = Pin(commit, False, str(self.tree.repository), self.tree.prefix)
        repo = pin.files(self.state)
        require_all_clean(repo)
        self.live = (pin, repo, chosen_model(repo, None))

    def apply(self) -> None:
        pin, repo, _ = self.live
        enabled = [schedule for schedule in map(repo.schedule, repo.schedule_paths) if schedule.enabled]
        timings = {schedule.name: schedule.timing(repo.settings) for schedule in enabled}
        with self.state.database.write() as connection:
            for name in timings:
                schedules.put(connection, name, cursor=now())
        self.clock.follow(timings)
        log.info("commit.applied", commit=pin.commit, schedules=len(timings))

    def admit(self, name: str) -> None:
        pin, repo, model = self.live
        schedule, moment = repo.schedule(name), now()
        inputs = complete_inputs(repo.workflow(schedule.workflow), schedule.inputs)
        columns = {
            "workflow": schedule.workflow,
            "schedule": name,
            "trigger": "schedule",
            "inputs": inputs,
            **pin.columns(),
        }
        with self.state.database.write() as connection:
            known = schedules.get(connection, name)
            assert known
            for due in slots(schedule.timing(repo.settings), known.cursor):
                if due > moment:
                    break
                if runs.with_status(connection, ACTIVE, name):
                    runs.add(connection, due=due, status="skipped", reason="overlap", finished=moment, **columns)
                    log.info("run.skipped", schedule=name, due=iso(due), reason="overlap")
                else:
                    self.queue.enqueue(
                        connection, runs.add(connection, due=due, status="queued", model=model, **columns)
                    )
            schedules.put(connection, name, cursor=moment)

    def work(self, run_id: str) -> None:
        with self.state.database.read() as connection:
            run = runs.get(connection, run_id)
        log.info("run.started", id=run_id, schedule=run.schedule, commit=run.commit)
        record = carry_on(self.state, Pin.of_run(run).files(self.state), run_id, Options())
        scalars = {key: value for key, value in asdict(record).items() if not isinstance(value, list | dict)}
        log.info("run.finished", **{key: value for key, value in scalars.items() if key != "answer"})

    def serve(self) -> None:
        stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stop.set())
        self.queue.start()
        self.apply()
        polled = time.monotonic()
        while not stop.wait(1):
            self.clock.wake()
            send_due(self.state)
            if time.monotonic() - polled >= self.poll:
                polled = time.monotonic()
                if (head := resolve(self.tree.repository, "HEAD")) and head != self.tried:
                    try:
                        self.load(head)
                    except LintFailed as error:
                        log.error("commit.rejected", commit=head, error=str(error))
                    else:
                        self.apply()
        self.clock.stop()
        self.queue.drain(_DRAIN_SECONDS)
        log.info("daemon.stopped")
