"""The daemon's parts in this process, on a clock that the test sets. A list stands in for the queue of jobs."""

import json
import logging
import threading
from datetime import datetime, timedelta

import pytest

from runner.core import times
from runner.core.events import LOGGER
from runner.daemon.applied_commit import AppliedCommit
from runner.daemon.fault_reporter import FaultReporter
from runner.daemon.follower import Follower
from runner.daemon.housekeeping import repair_checkouts
from runner.daemon.slot_dispatcher import SlotDispatcher
from runner.daemon.worker import Worker
from runner.git.upstream import Upstream
from runner.ledger import outbox
from runner.ledger.state import State
from runner.outbox.sending import send_one
from tests.support.web import serve

PLAIN = "{nodes: {q: {type: input}, out: {type: output, text: The brief.}}, edges: [q -> out]}"
PAID = """
    model: anthropic:claude-haiku-4-5
    nodes: {q: {type: input, text: Go.}, a: {type: agent, max_tokens: 500, retries: 0}, out: {type: output}}
    edges: [q -> a -> out]
"""
"""A call reserves a little over $0.0025, and the test server's reply costs $0.0035 unless its usage is given."""
WAITS = """
    nodes: {q: {type: input, text: Draft.}, ask: {type: approval, expires: 1d}, out: {type: output}, no: {type: output}}
    edges: [q -> ask, ask.approved -> out, ask.rejected -> no]
"""


class Jobs:
    def __init__(self):
        self.waiting, self.working, self.count = [], set(), 0

    def enqueue(self, connection, run_id, delay=0):
        self.count += 1
        self.waiting.append((times.now() + timedelta(seconds=max(0, delay)), run_id, f"job-{self.count}"))
        return f"job-{self.count}"

    def hurry(self):
        pass

    def lost(self, jobs):
        return set(jobs) - {job for _, _, job in self.waiting}


class Rig:
    """Times are given as `07:00`, `07:00:30` or in full. It starts at 00:30 UTC on Monday 4 January 2027."""

    def __init__(self, project, site):
        self.project, self.site, self.jobs, self.log = project, site, Jobs(), []
        self.moment, self.dispatcher = times.parse_time("2027-01-04T00:30"), None
        self.state = State(project.root)
        if not (project.root / "workflows/w.yaml").exists():
            project.workflow(PLAIN)
        project.write("cronograph.yaml", {"timezone": "UTC", "alert": [{"webhook": f"{site.url}/alert"}]})

    def now(self):
        self.moment += timedelta(microseconds=1)
        return self.moment

    def schedule(self, name="s", **fields):
        timing = {} if "cron" in fields else {"every": "1h"}
        given = {"workflow": "w", **timing, "deliver": [{"webhook": f"{self.site.url}/hook"}], **fields}
        self.project.write(f"schedules/{name}.yaml", given)

    def deploy(self):
        commit = self.project.commit()
        self.follower.poll() if self.dispatcher else self.start()
        assert self.current.live and self.current.live.pin.commit == commit, self.follower.problem
        return commit

    def start(self, at=None, *, url=None, ref="HEAD", prefix="", **signing):
        """As a new process would, with only the state folder to go by."""
        self.stop()
        if at:
            self.set_clock(at)
        self.stopping, self.current = threading.Event(), AppliedCommit(self.state)
        self.reporter = FaultReporter(self.state, self.current.alert_addresses)
        upstream = Upstream(self.state.mirror if url else self.project.root, prefix, ref, url and str(url), **signing)
        self.follower = Follower(self.state, upstream, self.current, self.stopping)
        self.worker = Worker(self.state, "rig", self.current, self.reporter, self.stopping)
        repair_checkouts(self.state, upstream, 60)
        self.current.refresh()
        self.follower.poll()
        self.dispatcher = SlotDispatcher(self.state, self.current, self.jobs, self.reporter, self.follower.deployed)
        self.admit()

    def stop(self):
        if self.dispatcher:
            self.dispatcher.stop()
            self.dispatcher = None

    def set_clock(self, time):
        self.moment = times.parse_time(time if "T" in time else f"{self.moment:%Y-%m-%d}T{time}")

    def admit(self):
        self.dispatcher.keep_time()
        self.dispatcher.follow()
        self.dispatcher.catch_up()

    def reach(self, *moments, work=True):
        """Sleep until just before each, so that it is awake for a slot at that time."""
        for time in moments:
            self.set_clock(time)
            for step in (-1, 1):
                self.moment += timedelta(seconds=step)
                self.admit()
            if work:
                self.work()

    def work(self):
        """Do the jobs whose time has come, and send what is due."""
        self.admit()
        while ready := [job for job in self.jobs.waiting if job[0] <= self.moment]:
            self.jobs.waiting.remove(ready[0])
            self.worker.work(*ready[0][1:])
            self.admit()
        self.post()

    def post(self):
        while True:
            with self.state.database.read() as connection:
                due = outbox.due(connection)
            if not due:
                return
            send_one(self.state, due[0].id)

    def runs(self, schedule="s"):
        """By slot."""
        found = self.project.cli("runs list --limit 100000 --json --schedule", schedule)
        return sorted(found, key=lambda run: run["due"] or "")

    def slots(self, schedule="s"):
        """Such as `07:00 skipped overlap`."""
        return [" ".join(filter(None, (r["due"][11:16], r["status"], r["reason"]))) for r in self.runs(schedule)]

    def received(self, path="/hook"):
        return [json.loads(request.body) for request in self.site.requests if request.path == path]

    def alerts(self):
        self.post()
        return [(alert["alert"], alert["title"]) for alert in self.received("/alert")]

    def events(self, name):
        return [record.fields for record in self.log if record.msg == name]


@pytest.fixture
def rig(project, either_database, monkeypatch):
    class SetClock(datetime):
        @classmethod
        def now(cls, tz=None):
            return made.now()

        fromisoformat = datetime.fromisoformat

    handler, level = logging.Handler(), LOGGER.level
    with serve({"*": ""}) as site:
        made = Rig(project, site)
        monkeypatch.setattr(times, "datetime", SetClock)
        handler.emit = made.log.append
        LOGGER.addHandler(handler)
        LOGGER.setLevel(logging.INFO)
        yield made
        made.stop()
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)
