"""Kills the daemon at random moments while the model and the webhook fail at random: `python -m benchmarks.faults`.

Everything is on loopback, in a temporary folder, and every wait has a limit. At the end the faults stop, the work that
is left finishes, and the ledger is compared with what the two servers saw. It exits 1 if a promise was broken.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks import event_traffic
from runner.core.times import now, parse_time
from runner.ledger import deployment, listing, records
from runner.ledger.state import State
from runner.records.run import ACTIVE, ANSWERED
from tests.support.models import Answer, serve_model
from tests.support.project import Project, until
from tests.support.web import Reply, serve

WORKFLOW = """
    model: openai:gpt-5-mini
    nodes:
      start: {type: input}
      first: {type: agent, instructions: "Call first of {{ run.id }}", retries: {count: 1, delay: 0s}}
      left: {type: agent, instructions: "Call left of {{ run.id }}", retries: {count: 1, delay: 0s}}
      right: {type: agent, instructions: "Call right of {{ run.id }}", retries: {count: 1, delay: 0s}}
      both: {type: join}
      out: {type: output}
    edges: [start -> first -> left -> both -> out, first -> right -> both]
"""
SECONDS_BETWEEN_SLOTS = {"skip": 1, "queue": 3, "cancel": 4}
"""A schedule for each overlap policy, named after it."""
SECONDS_BETWEEN_EVENTS = 1.5
CAPPED = "capped"
"""A schedule whose month's budget runs out on the way. Its calls never fail, so each costs all that it reserves."""
CAPPED_WORKFLOW = """
    model: priced
    nodes:
      start: {type: input}
      capped: {type: agent, instructions: "Call capped of {{ run.id }}", max_tokens: 10}
      out: {type: output}
    edges: [start -> capped -> out]
"""
PRICED = {"model": "openai:loopback", "price": {"input": 0, "output": 1000}}
CALL_USD = 0.01
LONGEST_WAIT = 300


class Outside:
    """The model and the webhook: how they fail, and what they saw."""

    def __init__(self, seed):
        self.dice, self.lock, self.failing = random.Random(seed), threading.Lock(), True
        self.asked = []
        """(run, node, whether it is billed) for each request. Its place here, from 1, is its reply's token count."""
        self.posted = []
        """(payload, idempotency key, whether it was taken)"""

    def model(self, prompt):
        node, run = re.search(r"Call (\w+) of (\w+)", prompt).groups()
        with self.lock:
            fails = self.failing and node != CAPPED and self.dice.random() < 0.25
            status = self.dice.choice([429, 500, 503]) if fails else 200
            self.asked.append((run, node, status == 200))
            return Answer(status=status, usage=(len(self.asked), 10), wait=self.dice.uniform(0, 0.4))

    def webhook(self, request):
        with self.lock:
            fault = self.dice.choice(["refuse", "hang up", "dawdle", None, None]) if self.failing else None
            self.posted.append((json.loads(request.body), request.headers["idempotency-key"], fault != "refuse"))
        time.sleep(0.5 if fault == "dawdle" else 0)
        return Reply(status={"refuse": 503, "hang up": None}.get(fault, 200))


class Daemon:
    """Follows the project as a remote, so that it needs nothing but a state folder of its own."""

    def __init__(self, project, home):
        self.project, self.home, self.lives = project, home, []

    def start(self):
        os.environ["CRONOGRAPH_HOME"] = str(self.home)
        self.lives.append(self.project.start(f"daemon {event_traffic.LISTEN} --repo", str(self.project.root)))

    def require_alive(self):
        assert self.lives[-1].poll() is None, f"The daemon ended by itself:\n{self.lives[-1].log()}"

    def kill(self):
        self.require_alive()
        self.lives[-1].kill()
        self.lives[-1].wait()

    def events(self, name):
        return [event for life in self.lives for event in life.events(name)]


def write_repo(project, hook, budget):
    project.workflow(WORKFLOW)
    project.workflow(CAPPED_WORKFLOW, CAPPED)
    project.write("cronograph.yaml", {"models": {"priced": PRICED}})
    capped = {"workflow": CAPPED, "every": "1s", "budget": {"month": budget}, "deliver": [{"webhook": hook}]}
    project.write(f"schedules/{CAPPED}.yaml", capped)
    for name, seconds in SECONDS_BETWEEN_SLOTS.items():
        schedule = {"workflow": "w", "every": f"{seconds}s", "overlap": name, "retries": {"count": 1, "delay": "1s"}}
        project.write(f"schedules/{name}.yaml", schedule | {"budget": {"day": 1000}, "deliver": [{"webhook": hook}]})
    event_traffic.write_schedules(project, "w", deliver=[{"webhook": hook}])
    project.commit()


def wait_for(holds, daemons):
    def check():
        for daemon in daemons:
            daemon.require_alive()
        return holds()

    until(check, LONGEST_WAIT)


def kill_at_random(daemons, outside, dice):
    """One time in five while it starts, and otherwise while runs are under way."""
    daemon, calls_before = dice.choice(daemons), len(outside.asked)
    if dice.random() < 0.8:
        wait_for(lambda: daemon.lives[-1].events("daemon.started") and len(outside.asked) > calls_before, daemons)
    time.sleep(dice.uniform(0, 2.5))
    daemon.kill()
    daemon.start()


def read_ledger(state):
    with state.database.read() as connection:
        return records.assemble(connection, listing.find(connection, limit=10**6))


def schedules_past(state, end):
    return {run.schedule for run in read_ledger(state) if run.due and parse_time(run.due) > end}


def is_unfinished(run):
    return run.status in ACTIVE or any(delivery.status == "pending" for delivery in run.deliveries)


def is_settled(state):
    """Read twice, since a run may end and start its follower between the two questions."""
    before = read_ledger(state)
    return not any(map(is_unfinished, before)) and event_traffic.all_announced(state) and read_ledger(state) == before


def wait_until_settled(state, daemons):
    """A slow machine is left with a long queue, so the limit is on the time in which no run finishes."""
    finished, give_up = 0, time.monotonic() + LONGEST_WAIT
    while not is_settled(state):
        for daemon in daemons:
            daemon.require_alive()
        runs = read_ledger(state)
        left = [(run.id, run.schedule, run.status) for run in runs if is_unfinished(run)]
        if len(runs) - len(left) > finished:
            finished, give_up = len(runs) - len(left), time.monotonic() + LONGEST_WAIT
        assert time.monotonic() < give_up, f"These runs are stuck: {left}"
        time.sleep(1)


def let_it_settle(project, daemons, state, end):
    def past_the_end():
        return schedules_past(state, end) == {*SECONDS_BETWEEN_SLOTS, CAPPED}

    wait_for(past_the_end, daemons)
    for name in (*SECONDS_BETWEEN_SLOTS, CAPPED):
        project.cli("schedules pause", name)
    wait_until_settled(state, daemons)


def slots_without_a_record(runs, start, end, steps=SECONDS_BETWEEN_SLOTS):
    covered = set()
    for run in filter(lambda run: run.due, runs):
        shared = re.findall(r"\S+Z", " ".join(warning.message for warning in run.warnings if run.reason == "missed"))
        first, last = (int(parse_time(time).timestamp()) for time in shared or [run.due, run.due])
        covered |= {(run.schedule, second) for second in range(first, last + 1)}
    seconds = range(int(start.timestamp()) + 1, int(end.timestamp()) + 1)
    slots = {(name, second) for name, step in steps.items() for second in seconds if second % step == 0}
    return sorted(slots - covered)


def slots_run_twice(runs, outside, finishes):
    """By what the model and the log saw, since the ledger's own index allows no second record."""
    strangers = {run for run, _, _ in outside.asked} - {run.id for run in runs if run.status != "skipped"}
    ends = Counter((event["schedule"], event["due"]) for event in finishes if event["due"])
    return sorted(strangers) + sorted(slot for slot, count in ends.items() if count > 1)


def recorded_calls_paid_again(runs, outside):
    last_asked = {(run, node): place for place, (run, node, _) in enumerate(outside.asked, 1)}
    return [(run.id, c.node) for run in runs for c in run.calls if c.input_tokens != last_asked[run.id, c.node]]


def billed_calls_not_on_the_record(runs, outside):
    billed = Counter(run for run, _, is_billed in outside.asked if is_billed)
    return [run.id for run in runs if billed[run.id] > len(run.calls) + run.unanswered_calls]


def budget_faults(runs, billed, budget):
    """A budget that never stopped a run has proved nothing."""
    stopped = any(run.reason == "budget" or (run.error and run.error.kind == "budget") for run in runs)
    return {
        "budgets exceeded": [f"${billed:.2f} of ${budget:.2f}"] if billed > budget + 1e-9 else [],
        "budgets never reached": [] if stopped else [f"${budget:.2f}"],
    }


def deliveries_lost(runs, outside):
    taken = {(payload["id"], payload["answer"]) for payload, _, was_taken in outside.posted if was_taken}
    return [run.id for run in runs if run.status in ANSWERED and (run.id, run.answer) not in taken]


def slots_without_one_key_of_their_own(outside):
    keys, slots = defaultdict(set), defaultdict(set)
    for payload, key, _ in outside.posted:
        slot = payload["schedule"], payload["due"] or payload["id"]  # an event's run has no slot
        keys[slot].add(key)
        slots[key].add(slot)
    return [name for name, found in (keys | slots).items() if len(found) > 1]


def fault_run(folder, kills, seed):
    """Gives what happened, and for each promise the cases that broke it."""
    project, outside, dice = Project(folder), Outside(seed), random.Random(seed)
    daemons, budget = [Daemon(project, project.home)], round(kills * CALL_USD, 2)
    sender = event_traffic.Sender(daemons, seed, SECONDS_BETWEEN_EVENTS)
    with serve_model() as model, serve({"/hook": outside.webhook}) as site:
        model.answer = outside.model
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="fault-run-key")
        write_repo(project, f"{site.url}/hook", budget)
        try:
            for daemon in daemons:
                daemon.start()
            sender.start()
            for _ in range(kills):
                kill_at_random(daemons, outside, dice)
            outside.failing = False
            wait_for(lambda: sender.accepted, daemons)
            sender.stop()
            state, end = State(project.root), now()
            let_it_settle(project, daemons, state, end)
        finally:
            sender.stop()
            project.stop_processes()
    runs = read_ledger(state)
    with state.database.read() as connection:
        start = deployment.get(connection).applied
    finishes = [event for daemon in daemons for event in daemon.events("run.finished")]
    taken = [key for _, key, was_taken in outside.posted if was_taken]
    billed = CALL_USD * sum(node == CAPPED for _, node, _ in outside.asked)
    happened = {
        "kills": kills,
        "seconds": round((end - start).total_seconds()),
        "records": dict(Counter(" ".join(filter(None, (run.status, run.reason))) for run in runs)),
        "resumes": sum(len(daemon.events("run.resumed")) for daemon in daemons),
        "model requests": len(outside.asked),
        "calls recorded": sum(len(run.calls) for run in runs),
        "calls unanswered": sum(run.unanswered_calls for run in runs),
        f"billed under a budget of ${budget:.2f}": f"${billed:.2f}",
        "webhook requests": len(outside.posted),
        "deliveries repeated": len(taken) - len(set(taken)),
    }
    broken = {
        "slots without a record": slots_without_a_record(runs, start, end, SECONDS_BETWEEN_SLOTS | {CAPPED: 1}),
        "slots run twice": slots_run_twice(runs, outside, finishes),
        "recorded calls paid again": recorded_calls_paid_again(runs, outside),
        "billed calls not on the record": billed_calls_not_on_the_record(runs, outside),
        "deliveries lost": deliveries_lost(runs, outside),
        "repeats under another key": slots_without_one_key_of_their_own(outside),
        **budget_faults(runs, billed, budget),
    }
    return happened | event_traffic.summary(runs, sender), broken | event_traffic.broken_promises(
        runs, sender, finishes
    )


def forget_own_settings():
    for name in [name for name in os.environ if name.startswith("CRONOGRAPH_")]:
        del os.environ[name]  # never the user's own ledger or model


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    forget_own_settings()
    with tempfile.TemporaryDirectory() as folder:
        happened, broken = fault_run(Path(folder), given.kills, given.seed)
    for name, value in happened.items():
        print(f"{name}: {value}")
    for name, cases in broken.items():
        print(f"{name}: {len(cases)}", *cases[:10])
    return int(any(broken.values()))


if __name__ == "__main__":
    sys.exit(main())
