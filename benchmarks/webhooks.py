"""From sending a webhook to the start of its run: `python -m benchmarks.webhooks [--postgres]`.

One real daemon on loopback. Each event is sent once the last one's run has ended, after a random pause, so that no
run waits behind another. It exits 1 if the 99th percentile is over half a second.
"""

import argparse
import contextlib
import math
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks import event_traffic
from runner.core.times import now
from runner.ledger import runs
from runner.ledger.state import State
from tests.support.postgres import serve_postgres
from tests.support.project import Project, until

TARGET_SECONDS = 0.5
_IDLE_SECONDS = 5  # long enough for the daemon to stop looking for jobs often


def measure(project, count, seed):
    """Gives the seconds until each 202, and until each start."""
    project.workflow({"nodes": {"q": {"type": "input"}, "out": {"type": "output"}}, "edges": ["q -> out"]})
    event_traffic.write_schedules(project, "w", ["hook"])
    project.commit()
    daemon = project.start(f"daemon {event_traffic.LISTEN}")
    url, state = until(lambda: daemon.events("daemon.started"))[0]["url"], State(project.root)
    dice, answered, started = random.Random(seed), [], []

    def ended(run_id):
        with state.database.read() as connection:
            return run if (run := runs.get(connection, run_id)).finished else None

    with httpx.Client(trust_env=False) as client:
        for number in range(count):
            time.sleep(_IDLE_SECONDS if number % 100 == 99 else dice.uniform(0, 0.05))
            sent = now()
            run_id = event_traffic.post(client, url, f"event-{number}").raise_for_status().json()["id"]
            answered.append((now() - sent).total_seconds())
            started.append((until(lambda run_id=run_id: ended(run_id)).started - sent).total_seconds())
    return answered, started


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("CRONOGRAPH_")]:
        del os.environ[name]  # never the user's own ledger or model
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        project = Project(Path(folder))
        os.environ["CRONOGRAPH_HOME"] = str(project.home)
        if given.postgres:
            os.environ["CRONOGRAPH_DATABASE_URL"] = f"{stack.enter_context(serve_postgres()).url}/postgres"
        stack.callback(project.stop_processes)
        answered, started = measure(project, given.events, given.seed)
    for name, values in (("202", answered), ("start", started)):
        median, most = percentile(values, 0.5), percentile(values, 0.99)
        print(f"{name}: median {median:.3f} s, 99th percentile {most:.3f} s, longest {max(values):.3f} s")
    return int(percentile(started, 0.99) > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
