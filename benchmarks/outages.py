"""What the runs on a full disk and on a restarting PostgreSQL share: a repo, its servers, and the checks at the end.

Every few seconds a schedule calls a model, a Python function and the model again, and posts the answer to a webhook.
All three are counted by servers on loopback, which can hold a request while a fault is set off. At the end, the ledger
is compared with those counts.
"""

import contextlib
import json
import os
import re
import threading
import time
from collections import Counter
from pathlib import Path

import httpx

from benchmarks.event_traffic import LISTEN
from benchmarks.faults import CALL_USD, LONGEST_WAIT, PRICED, is_settled, read_ledger, slots_without_a_record
from runner.core.times import now
from runner.ledger import deployment
from runner.ledger.state import State
from runner.records.run import ANSWERED
from tests.support.models import Answer, serve_model
from tests.support.project import until
from tests.support.web import serve

MODELS = {"default": PRICED}
NODES = ("first", "second")
NODE_TIMEOUT = 12
EVERY = 3
TOKEN = "outage-run-token-of-sufficient-length"
_FUNCTION = """
    import http.client

    def note(value):
        connection = http.client.HTTPConnection("127.0.0.1", {port})
        connection.request("POST", "/function", value)
        connection.getresponse()
        return value
"""


class Scene:
    """One schedule that tolerates nothing: it has no retries, and a budget for exactly its two calls."""

    def __init__(self, project, model, site):
        self.project, self.site, self.daemons = project, site, []
        self.asked, self.problems = Counter(), []
        """Requests by run and node, and what a trial found wrong."""
        self._traps, self._lock = {}, threading.Lock()
        model.answer = self._answer
        site.routes["/alert"] = ""
        site.routes["/hook"] = lambda _: self._spring("delivery") or ""
        site.routes["/function"] = lambda _: self._spring("function") or ""

    def write_repo(self, *more_targets, timeout=NODE_TIMEOUT):
        call = {"type": "agent", "max_tokens": 10, "retries": 0, "timeout": f"{timeout}s"}
        nodes = {name: call | {"instructions": f"Call {name} of {{{{ run.id }}}}"} for name in NODES}
        nodes |= {"start": {"type": "input"}, "out": {"type": "output"}}
        nodes["function"] = {"type": "python", "call": "effect.py:note"}
        self.project.write("workflows/effect.py", _FUNCTION.format(port=self.site.server_port))
        self.project.write("cronograph.yaml", {"models": MODELS, "alert": [{"webhook": f"{self.site.url}/alert"}]})
        budget = {"run": CALL_USD * len(NODES)}
        self.project.workflow(
            {"budget": budget, "nodes": nodes, "edges": ["start -> first -> function -> second -> out"]}
        )
        deliver = [{"webhook": f"{self.site.url}/hook"}, *more_targets]
        self.project.write(
            "schedules/s.yaml", {"workflow": "w", "every": f"{EVERY}s", "retries": 0, "deliver": deliver}
        )
        self.project.commit()

    def start_daemon(self, home, flags=""):
        os.environ.update(CRONOGRAPH_HOME=str(home), CRONOGRAPH_TOKEN=TOKEN)
        self.daemons.append(self.project.start(f"daemon {LISTEN} --poll 1s {flags} --repo", str(self.project.root)))
        self.wait_for(lambda: self.daemons[-1].events("daemon.started"))
        self.state = State(self.project.root)

    def events(self, name):
        return [event for daemon in self.daemons for event in daemon.events(name)]

    def received(self, path):
        return [json.loads(request.body) for request in self.site.requests if request.path == path]

    def functions_run_twice(self):
        """A commit's tests run it too, on a scripted reply."""
        given = Counter(request.body for request in self.site.requests if request.path == "/function")
        return [text for text, count in given.items() if count > 1 and text.startswith(b"The brief")]

    def health(self):
        url = self.daemons[0].events("daemon.started")[0]["url"]
        return httpx.get(f"{url}/healthz", headers={"authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60)

    def wait_for(self, holds, seconds=LONGEST_WAIT):
        def check():
            for daemon in self.daemons:
                assert daemon.poll() is None, f"A daemon ended by itself:\n{daemon.log()}"
            return holds()

        return until(check, seconds)

    def expect(self, holds, problem, seconds=30):
        with contextlib.suppress(AssertionError):
            return self.wait_for(holds, seconds)
        self.problems.append(problem)

    def during(self, place, strike, then=lambda: None):
        """Strikes while the next request at `place`, a node or "delivery", waits for its answer."""
        struck = threading.Event()
        self._traps[place] = lambda: strike() or struck.set()
        then()
        self.wait_for(struck.is_set)

    def wait_for_a_new_brief(self):
        """From a slot that is still to come."""
        known = {run.id for run in read_ledger(self.state)}
        self.wait_for(lambda: {brief["id"] for brief in self.received("/hook")} - known)

    def pause(self):
        self.project.cli("schedules pause s")
        self.wait_for(lambda: is_settled(self.state))

    def begin(self):
        """A daemon's first call loads the model's client, which on a busy machine may outlast the node's time limit."""
        with self.state.database.read() as connection:
            self._start = deployment.get(connection).applied
        for daemon in self.daemons:
            self.wait_for(lambda d=daemon: any(event["status"] in ANSWERED for event in d.events("run.finished")))
        self._cold = {run.id for run in read_ledger(self.state) if run.error and run.error.kind == "timeout"}
        self.paused = []

    @contextlib.contextmanager
    def idle(self):
        began = now()
        self.pause()
        yield
        self.project.cli("schedules resume s")
        self.paused.append((began.timestamp() - 1, now().timestamp() + 1))

    def end(self):
        """Gives what happened, and for each promise the cases that broke it."""
        end = now()
        self.wait_for_a_new_brief()
        self.pause()
        runs = read_ledger(self.state)
        unrecorded = slots_without_a_record(runs, self._start, end, {"s": EVERY})
        lost = [slot for slot in unrecorded if not any(began <= slot[1] <= ended for began, ended in self.paused)]
        happened = {
            "records": dict(Counter(" ".join(filter(None, (run.status, run.reason))) for run in runs)),
            "model requests": self.asked.total(),
            "alerts": dict(Counter(alert["alert"] for alert in self.received("/alert"))),
        }
        crashes = [event for daemon in self.daemons for event in daemon.events() if "exception" in event]
        return happened, {
            "slots without a record": lost,
            **broken_by(runs, self.asked, self.received("/hook"), self._cold),
            "functions run twice": self.functions_run_twice(),
            "tracebacks of ours": [event["error"] for event in crashes if event["event"] != "library.message"],
            "threads that crashed": self.events("thread.crashed"),
            "faults that went untold": self.problems,
        }

    def _answer(self, prompt):
        node, run = re.search(r"Call (\w+) of (\w+)", prompt).groups()
        with self._lock:
            self.asked[run, node] += 1
        self._spring(node)
        return Answer(f"The brief of {run}.", usage=(1, 10))

    def _spring(self, place):
        if strike := self._traps.pop(place, None):
            strike()


def broken_by(runs, asked, briefs, excused=()):
    """No process dies in these runs, so nothing at all may happen twice."""
    started = [run for run in runs if run.status != "skipped" and run.id not in excused]
    arrived = Counter(brief["id"] for brief in briefs)
    billed = Counter(run for run, _ in asked.elements() if run not in excused)
    recorded = {run.id: len(run.calls) + run.unanswered_calls for run in started}
    return {
        "runs without an answer": [(run.id, run.error) for run in started if run.status not in ANSWERED],
        "briefs lost": [run.id for run in started if run.status in ANSWERED and not arrived[run.id]],
        "briefs doubled": [due for due, count in Counter(brief["due"] for brief in briefs).items() if count > 1],
        "calls paid twice": [call for call, count in asked.items() if count > 1],
        "runs whose record differs from the bill": [
            run for run in {*billed, *recorded} if billed[run] != recorded.get(run)
        ],
    }


@contextlib.contextmanager
def staged(project):
    with serve_model() as model, serve() as site:
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="outage-run-key")
        try:
            yield Scene(project, model, site)
        finally:
            project.stop_processes()


def busy_share(process, seconds):
    """Waits, and gives the share of one core that the process used meanwhile."""

    def ticks():
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]))

    before = ticks()
    time.sleep(seconds)
    return (ticks() - before) / os.sysconf("SC_CLK_TCK") / seconds


def report(trials):
    """Prints each trial's outcome, and gives the exit code."""
    failed = False
    for name, (happened, broken) in trials:
        print(f"{name}:", *(f"  {what}: {value}" for what, value in happened.items()), sep="\n")
        for promise, cases in broken.items():
            print(f"  {promise}: {len(cases)}", *cases[:10], flush=True)
        failed = failed or any(broken.values())
    return int(failed)
