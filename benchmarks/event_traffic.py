"""Webhooks and `after` chains for the fault run and the three-daemon run, and the checks on what became of them."""

import contextlib
import os
import random
import secrets
import threading
from collections import Counter, defaultdict

import httpx

from runner.core.times import parse_time
from runner.ledger import events
from runner.records.run import ACTIVE, ANSWERED

LISTEN = "--listen 127.0.0.1:0"
SCHEDULES = {
    "hook": {
        "on": {"webhook": {"secret": "${HOOK_KEY}"}},
        "max_runs": {"day": 100_000},
        "inputs": {"text": "{{ event.key }}"},
    },
    "second": {"on": {"after": "hook"}, "inputs": {"text": "{{ event.id }}"}},
    "third": {"on": {"after": "second"}, "inputs": {"text": "{{ event.id }}"}},
    "both": {"on": {"after": ["hook", "second"]}, "inputs": {"text": "{{ event.runs | join(' ', 'id') }}"}},
}


def write_schedules(project, workflow, names=tuple(SCHEDULES), **fields):
    os.environ["HOOK_KEY"] = secrets.token_hex()
    for name in names:
        retries = {"count": 1, "delay": "1s"}
        project.write(f"schedules/{name}.yaml", {"workflow": workflow, "retries": retries, **SCHEDULES[name], **fields})


def post(client, url, key):
    headers = {"authorization": f"Bearer {os.environ['HOOK_KEY']}", "idempotency-key": key}
    return client.post(f"{url}/hooks/hook", json={"key": key}, headers=headers)


class Sender(threading.Thread):
    """Sends each event to any daemon until one accepts it, and one in three again after that."""

    def __init__(self, daemons, seed, seconds_between):
        super().__init__(daemon=True)
        self.daemons, self.dice, self.seconds_between = daemons, random.Random(seed), seconds_between
        self.accepted = defaultdict(list)
        """By key, the id in each 202."""
        self.unanswered = 0
        self._stopped, self._urls = threading.Event(), {}

    def run(self):
        with httpx.Client(timeout=3, trust_env=False) as client:
            while not self._stopped.is_set():
                key = f"event-{len(self.accepted)}"
                for _ in range(self.dice.choice([1, 1, 2])):
                    while not self._send(client, key) and not self._stopped.wait(0.1):
                        pass
                self._stopped.wait(self.dice.uniform(0, 2 * self.seconds_between))

    def _send(self, client, key):
        life = self.dice.choice(self.daemons).lives[-1]
        if life not in self._urls and (started := life.events("daemon.started")):
            self._urls[life] = started[0]["url"]
        if life not in self._urls or life.poll() is not None:
            return False
        with contextlib.suppress(httpx.TransportError):
            if (reply := post(client, self._urls[life], key)).status_code == 202:
                self.accepted[key].append(reply.json()["id"])
                return True
        self.unanswered += 1
        return False

    def stop(self):
        self._stopped.set()
        if self.is_alive():
            self.join()


def all_announced(state):
    with state.database.read() as connection:
        return not events.unannounced(connection)


def summary(runs, sender):
    counts = Counter(run.schedule for run in runs)
    return {
        "webhooks accepted": len(sender.accepted),
        "webhooks sent again once accepted": sum(len(ids) - 1 for ids in sender.accepted.values()),
        "webhook requests that failed": sender.unanswered,
        "runs after another": counts["second"] + counts["third"],
        "runs after a list": counts["both"],
    }


def events_lost(runs, accepted):
    ran = {(run.schedule, run.inputs.get("text")): run for run in runs if run.started and run.status not in ACTIVE}
    lost = [key for key, ids in accepted.items() if ("hook", key) not in ran or ran["hook", key].id != ids[0]]
    for cause, follower in (("hook", "second"), ("second", "third")):
        answered = (run.id for run in runs if run.schedule == cause and run.status in ANSWERED)
        lost += [run_id for run_id in answered if (follower, run_id) not in ran]
    # If every schedule of the list has a last run that no roll-up holds, one roll-up is missing.
    rolled_up = {run_id for name, text in ran if name == "both" for run_id in text.split()}
    ended = [[run for run in runs if run.schedule == name and run.finished] for name in ("hook", "second")]
    last = [max(some, key=lambda run: parse_time(run.finished)).id for some in ended if some]
    return lost + (["the last roll-up"] if len(last) == 2 and rolled_up.isdisjoint(last) else [])


def events_started_twice(runs, accepted, finishes):
    causes = Counter(
        (run.schedule, cause) for run in runs if run.schedule in SCHEDULES for cause in run.inputs["text"].split()
    )
    ends = Counter(event["id"] for event in finishes if event["schedule"] in SCHEDULES)
    twice = [key for key, ids in accepted.items() if len(set(ids)) > 1]
    return twice + [what for what, count in [*causes.items(), *ends.items()] if count > 1]


def broken_promises(runs, sender, finishes):
    return {
        "accepted events lost": events_lost(runs, sender.accepted),
        "events started twice": events_started_twice(runs, sender.accepted, finishes),
    }
