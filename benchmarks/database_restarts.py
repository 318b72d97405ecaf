"""Restarts PostgreSQL under one daemon, two, and a run by hand: `python -m benchmarks.database_restarts`.

The daemons run the schedule of `outages.py`. The server is stopped at each of the `MOMENTS`, in a random order, once in
each mode: fast, as for an upgrade, and immediate, as in a crash. For the moments in `COMMITS`, a trigger holds one
transaction after it is on disk and before its client is told. The server stays away for no time, for longer than a
worker's time-out, or for longer than a message's lease.

The daemons must alert, and deliver again by themselves. Nothing may be lost or happen twice. A run by hand must
finish, or say how to carry it on. It exits 1 if a promise was broken.
"""

import argparse
import contextlib
import itertools
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults import LONGEST_WAIT, forget_own_settings, read_ledger
from benchmarks.outages import EVERY, NODES, broken_by, report, staged
from runner.ledger.state import State
from tests.support.postgres import execute, serve_postgres
from tests.support.project import Project

COMMITS = {
    "admit": ("INSERT ON runs", "NEW.status = 'queued'"),
    "dequeue": ("UPDATE ON dbos.workflow_status", "NEW.status = 'PENDING'"),
    "claim": ("UPDATE ON runs", "NEW.epoch > OLD.epoch"),
    "reserve": ("INSERT ON calls", "true"),
    "settle": ("UPDATE ON calls", "NEW.answered AND NOT OLD.answered"),
    "conclude": ("UPDATE ON runs", "NEW.status = 'succeeded'"),
    "lease": ("UPDATE ON outbox", "NEW.attempts > OLD.attempts AND NEW.alert IS NULL"),
    "sent": ("UPDATE ON outbox", "NEW.status = 'sent' AND NEW.alert IS NULL"),
}
"""The transactions that can be stored with the client never told."""
MOMENTS = ["call", "function", "delivery", "idle", "any", *COMMITS]
BY_HAND = ["call", "function", "reserve", "settle", "conclude"]
MODES = ["fast", "immediate"]
WORKER_TIMEOUT = 6
PAST_A_LEASE = 95

# A commit that waits for a standby, of which there is none, is already on disk.
_NO_STANDBY = ["synchronous_standby_names = 'absent'", "synchronous_commit = local"]
_HANG = """
    CREATE SEQUENCE hangs;
    CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF nextval('hangs') = 1 THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
        RETURN NULL;
    END $$;
    CREATE TRIGGER hang AFTER {} FOR EACH ROW WHEN ({}) EXECUTE FUNCTION hang();
"""


class Trial:
    def __init__(self, scene, server, dice, downs):
        self.scene, self.server, self.dice, self.downs, self.restarts = scene, server, dice, downs, []
        self.url = os.environ["CRONOGRAPH_DATABASE_URL"] = f"{server.url}/postgres"
        for setting in _NO_STANDBY:
            execute(self.url, f"ALTER SYSTEM SET {setting}")
        execute(self.url, "SELECT pg_reload_conf()")

    def strike(self, moment, mode, then=lambda: None):
        """`then` is called once the trap is set."""
        down = max(self.downs) if moment in ("call", "delivery") else self.dice.choice(self.downs[:2])
        self.restarts.append(f"{moment}/{mode}/{down:g}s")
        with contextlib.ExitStack() as stack:
            if moment in COMMITS:
                execute(self.url, _HANG.format(*COMMITS[moment]))
                stack.callback(execute, self.url, "DROP FUNCTION hang CASCADE; DROP SEQUENCE hangs")
                then()
                self.scene.wait_for(
                    lambda: execute(self.url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                )
                self.server.stop(mode)
            elif moment in ("call", "function", "delivery"):
                place = self.dice.choice(NODES) if moment == "call" else moment
                self.scene.during(place, lambda: self.server.stop(mode), then)
            else:
                if moment == "idle":
                    stack.enter_context(self.scene.idle())
                time.sleep(self.dice.uniform(0, EVERY))
                self.server.stop(mode)
            time.sleep(down)
            assert self.server.start()


def daemon_trial(folder, seed, daemons, strikes, downs):
    dice = random.Random(seed)
    with serve_postgres() as server, staged(Project(folder)) as scene:
        trial = Trial(scene, server, dice, sorted(downs))
        scene.write_repo()
        for number in range(daemons):
            scene.start_daemon(folder / f"state-{number}", f"--worker-timeout {WORKER_TIMEOUT}s")
        scene.begin()
        for moment, mode in dice.sample(strikes, len(strikes)):
            trial.strike(moment, mode)
            scene.wait_for_a_new_brief()
        scene.expect(lambda: any(alert["alert"] == "daemon" for alert in scene.received("/alert")), "no alert")
        happened, broken = scene.end()
        return {"restarts": " ".join(trial.restarts)} | happened, broken


def by_hand_trial(folder, seed, strikes, downs):
    """It finishes, or says how to find out and go on. Either way, each call is paid for once."""
    project, wrong, failed = Project(folder), [], 0
    with serve_postgres() as server, staged(project) as scene:
        trial, started = Trial(scene, server, random.Random(seed), sorted(downs)[:2]), []
        os.environ["CRONOGRAPH_HOME"] = str(project.home)
        scene.write_repo(timeout=LONGEST_WAIT)
        project.run("So that it has its tables")
        for moment, mode in strikes:
            trial.strike(moment, mode, lambda: started.append(project.start("run w Hello")))
            if started[-1].wait(LONGEST_WAIT):
                failed += 1
                said = started[-1].log()
                named = re.search(r"cronograph runs retry (\w+)", said)
                if not named or "The ledger at" not in said or "Traceback" in said:
                    wrong.append(said)
                elif project.cli("runs show --json", named[1])["status"] != "succeeded":
                    project.cli("runs retry", named[1])
        broken = broken_by(read_ledger(State(project.root)), scene.asked, [])
        del broken["briefs lost"], broken["briefs doubled"]  # it has no schedule, so it delivers nothing
        broken |= {"functions run twice": scene.functions_run_twice(), "unclear messages": wrong}
        return {"restarts": " ".join(trial.restarts), "commands that failed and said so": failed}, broken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--daemons", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--moments", nargs="+", choices=MOMENTS, default=MOMENTS)
    parser.add_argument("--by-hand", nargs="*", choices=BY_HAND, default=BY_HAND)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    downs = "seconds it stays down: the longest in a call or a delivery, else one of the two shortest"
    parser.add_argument("--downs", type=float, nargs="+", default=[0, 2 * WORKER_TIMEOUT, PAST_A_LEASE], help=downs)
    given = parser.parse_args()

    strikes, by_hand = (list(itertools.product(moments, given.modes)) for moments in (given.moments, given.by_hand))

    def trials():
        for seed in given.seeds:
            forget_own_settings()
            with tempfile.TemporaryDirectory() as folder:
                for count in given.daemons:
                    trial = daemon_trial(Path(folder, str(count)), seed, count, strikes, given.downs)
                    yield f"daemons: {count}, seed {seed}", trial
                if given.by_hand:
                    yield f"by hand, seed {seed}", by_hand_trial(Path(folder, "h"), seed, by_hand, given.downs)

    return report(trials())


if __name__ == "__main__":
    sys.exit(main())
