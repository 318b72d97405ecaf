"""Three daemons on one PostgreSQL: `python -m benchmarks.cluster faults`, or `throughput`.

In `faults`, eight schedules fire every two seconds and webhooks arrive, while in turn a daemon is killed, a daemon is
frozen for longer than its time-out, and the server crashes. One schedule's budget runs out on the way. At the end the
ledger is compared with the slots that were due, the daemons' logs and the requests that the model saw.

Everything is on loopback, in temporary folders, and every wait has a limit. It exits 1 if a promise was broken.
"""

import argparse
import functools
import os
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path

from benchmarks import event_traffic
from benchmarks.faults import (
    CALL_USD,
    LONGEST_WAIT,
    PRICED,
    SECONDS_BETWEEN_EVENTS,
    Daemon,
    budget_faults,
    forget_own_settings,
    read_ledger,
    schedules_past,
    slots_without_a_record,
    wait_until_settled,
)
from runner.core.times import now, parse_time
from runner.ledger import deployment, runs
from runner.ledger.state import State
from runner.runs.admission import Live
from runner.runs.pin import Pin
from tests.support.models import Answer, serve_model
from tests.support.postgres import serve_postgres
from tests.support.project import Project, until

SETTINGS = {"models": {"default": PRICED}}
WORKER_TIMEOUT = 6
SCHEDULES = {f"s{number}": ("queue", "skip")[number % 2] for number in range(8)}
EVERY = 2
FAULTS = ["kill", "stop", "restart"]
BUDGETED = "s0"
BUDGET_USD_PER_SLOT = 0.00075
"""Of all the schedules' slots. It runs out a third of the way."""


class Machine(Daemon):
    def __init__(self, project, home, flags):
        super().__init__(project, home)
        self.flags = f"daemon --worker-timeout {WORKER_TIMEOUT}s {flags} --repo"
        self.start()

    def start(self):
        os.environ["CRONOGRAPH_HOME"] = str(self.home)
        self.lives.append(self.project.start(self.flags, str(self.project.root)))

    def wait_until_started(self):
        until(lambda: self.lives[-1].events("daemon.started"), LONGEST_WAIT)


def write_workflow(project, *agents):
    nodes = {
        name: {"type": "agent", "max_tokens": 10, "instructions": f"{name} of {{{{ run.id }}}}"} for name in agents
    }
    nodes |= {"start": {"type": "input"}, "out": {"type": "output"}}
    project.write("cronograph.yaml", SETTINGS)
    project.workflow({"nodes": nodes, "edges": [" -> ".join(["start", *agents, "out"])]})


def strike(fault, machine, server):
    """A worker stays away for longer than its time-out, so that another must take its runs."""
    if fault == "restart":
        server.stop()
        time.sleep(3)
        assert server.start()
        time.sleep(WORKER_TIMEOUT + 3)
    elif fault == "kill":
        machine.kill()
        time.sleep(WORKER_TIMEOUT + 4)
        machine.start()
        machine.wait_until_started()
    else:
        machine.lives[-1].send_signal(signal.SIGSTOP)
        time.sleep(WORKER_TIMEOUT + 8)
        machine.lives[-1].send_signal(signal.SIGCONT)


def faults(project, server, model, given):
    dice, budget_usd = random.Random(given.seed), round(given.slots * BUDGET_USD_PER_SLOT, 2)
    model.answer = lambda prompt: Answer(usage=(1, 10), wait=0.5)
    write_workflow(project, "first", "second")
    for name, overlap in SCHEDULES.items():
        budget = {"budget": {"month": budget_usd}} if name == BUDGETED else {}
        project.write(f"schedules/{name}.yaml", {"workflow": "w", "every": f"{EVERY}s", "overlap": overlap, **budget})
    event_traffic.write_schedules(project, "w")
    project.commit()
    machines = [Machine(project, project.home / str(number), event_traffic.LISTEN) for number in range(3)]
    for machine in machines:
        machine.wait_until_started()
    state = State(project.root)
    with state.database.read() as connection:
        start = deployment.get(connection).applied
    end, struck = start + timedelta(seconds=given.slots * EVERY / len(SCHEDULES)), []
    sender = event_traffic.Sender(machines, given.seed, SECONDS_BETWEEN_EVENTS)
    sender.start()
    try:
        while now() < end:
            for fault in dice.sample(given.faults, len(given.faults)):
                time.sleep(dice.uniform(1, 4))
                struck.append((fault, now()))
                strike(fault, dice.choice(machines), server)
    finally:
        sender.stop()
    end = now()  # of the last fault; later slots may fall after their schedule's pause
    until(lambda: schedules_past(state, end) == set(SCHEDULES), LONGEST_WAIT)
    for name in SCHEDULES:
        project.cli("schedules pause", name)
    wait_until_settled(state, machines)

    records = read_ledger(state)
    recorded = Counter((run.schedule, int(parse_time(run.due).timestamp())) for run in records if run.due)
    seconds = range(int(start.timestamp()) + 1, int(end.timestamp()) + 1)
    slots = {(name, second) for name in SCHEDULES for second in seconds if second % EVERY == 0}
    asked = Counter(re.search(r"of (\w+)", prompt)[1] for prompt in model.prompts)
    billed = sum(asked[run.id] for run in records if run.schedule == BUDGETED) * CALL_USD
    ends = [event for machine in machines for event in machine.events("run.finished")]
    finishes = Counter((event["schedule"], event["due"]) for event in ends if event["due"])
    moves = [
        parse_time(event["time"]) for machine in machines for event in machine.events("worker.dead") if event["runs"]
    ]
    waits = [(move - max(at for _, at in struck if at < move)).total_seconds() for move in moves]
    # A daemon that wakes records the reply that it was waiting for, though another has made that call again.
    repeated = {run.id for run in records if len({call.node for call in run.calls}) < len(run.calls)}
    resumed = {event["id"] for machine in machines for event in machine.events("run.resumed")}
    print(f"slots: {len(slots)}; faults: {dict(Counter(fault for fault, _ in struck))}")
    print("records:", dict(Counter(" ".join(filter(None, (run.status, run.reason))) for run in records)))
    print(f"billed under a budget of ${budget_usd:.2f}: ${billed:.2f}")
    print("events:", event_traffic.summary(records, sender))
    print(f"runs that paid again for a call under way in a frozen daemon: {len(repeated & resumed)}")
    if waits:
        print(f"take-overs: {len(waits)}, median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s")
    return {
        "slots lost": slots_without_a_record(records, start, end, dict.fromkeys(SCHEDULES, EVERY)),
        "runs that failed, other than on the budget": [r.id for r in records if r.error and r.error.kind != "budget"],
        "slots doubled": [slot for slot, count in [*recorded.items(), *finishes.items()] if count > 1],
        "calls not on the record": [r.id for r in records if asked[r.id] > len(r.calls) + r.unanswered_calls],
        "calls of runs with no record": sorted(asked.keys() - {run.id for run in records if run.status != "skipped"}),
        "calls recorded twice": [r.id for r in records if len(r.calls) > asked[r.id]],
        "calls repeated with no take-over": sorted(repeated - resumed),
        **budget_faults(records, billed, budget_usd),
        **event_traffic.broken_promises(records, sender, ends),
    }


def throughput(project, server, model, given):
    """Runs that finish in a fixed time, from a backlog that never empties."""
    model.answer = lambda prompt: Answer(usage=(1, 10), wait=1)
    write_workflow(project, "only")
    project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 0 29 2 *", "timezone": "UTC"})
    project.commit()
    machines, finished, state = [], {}, State(project.root)
    for count in (1, 3):
        machines += [
            Machine(project, project.home / str(number), "--concurrency 2") for number in range(len(machines), count)
        ]
        for machine in machines:
            machine.wait_until_started()
        with state.database.read() as connection:
            pin = Pin.of_deployment(deployment.get(connection))
        columns = Live(pin.files(state), pin, None).columns("s")
        with state.database.write() as connection:
            for _ in range(2 * count * (given.seconds + 15)):
                runs.add(connection, trigger="manual", status="queued", **columns)
        for machine in machines:
            until(functools.partial(machine.events, "run.finished"), LONGEST_WAIT)
        start = now()
        time.sleep(given.seconds)
        ends = [parse_time(event["time"]) for machine in machines for event in machine.events("run.finished")]
        finished[count] = sum(0 < (at - start).total_seconds() <= given.seconds for at in ends)
    ratio = finished[3] / finished[1]
    print(f"runs in {given.seconds} s: {finished[1]} with one daemon, {finished[3]} with three: {ratio:.2f} times")
    return {"under 2.5 times": [f"{ratio:.2f}"] if ratio < 2.5 else []}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["faults", "throughput"])
    parser.add_argument("--slots", type=int, default=1000)
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=FAULTS)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    forget_own_settings()
    with tempfile.TemporaryDirectory() as folder, serve_postgres() as server, serve_model() as model:
        project = Project(Path(folder))
        os.environ.update(CRONOGRAPH_HOME=str(project.home), CRONOGRAPH_DATABASE_URL=f"{server.url}/postgres")
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="cluster-run-key")
        try:
            broken = {"faults": faults, "throughput": throughput}[given.measure](project, server, model, given)
        finally:
            project.stop_processes()
    for name, cases in broken.items():
        print(f"{name}: {len(cases)}", *cases[:10])
    return int(any(broken.values()))


if __name__ == "__main__":
    sys.exit(main())
