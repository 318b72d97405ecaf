"""Fills a real disk under the daemon and under commands, and frees it again: `python -m benchmarks.full_disk`.

The disks are small tmpfs mounts in a mount namespace of its own, so it needs Linux and `unshare`. One holds the state
folder, and the other the delivered files and TMPDIR.

A daemon runs the schedule of `outages.py`. At each of the `MOMENTS`, in a random order, a file takes up the rest of a
disk for some seconds, at times for longer than a node's time limit. The daemon must name that disk, must not spin, and
must deliver again by itself once the file is deleted. Nothing may be lost or happen twice, no good commit may be
rejected, and SQLite must find the ledger sound.

Then commands are run with a random amount of room. It exits 1 if a promise was broken.
"""

import argparse
import contextlib
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults import forget_own_settings, read_ledger
from benchmarks.outages import EVERY, NODE_TIMEOUT, NODES, busy_share, report, staged
from runner.records.run import ANSWERED
from tests.support.disks import Disk, in_mount_namespace
from tests.support.project import COMMAND, Project

MOMENTS = ["admission", "reply", "function", "conclusion", "webhook", "file", "checkout", "tests", "any"]
TESTS = [{"name": "answers", "replies": {name: ["Yes."] for name in NODES}, "expect": {"answer": "Yes."}}]
_INSIDE = "FULL_DISK_RUN_HAS_ITS_NAMESPACE"
_BALLAST = """
    CREATE TABLE ballast (bytes);
    CREATE TRIGGER ballast AFTER INSERT ON outbox BEGIN INSERT INTO ballast VALUES (zeroblob(4000000)); END;
"""


def on_ledger(home, script):
    with contextlib.closing(sqlite3.connect(home / "ledger.db", timeout=60)) as ledger:
        ledger.executescript(script)


class Trial:
    def __init__(self, scene, folder, dice, holds):
        self.scene, self.dice, self.holds = scene, dice, holds
        self.main, self.other = Disk(folder / "main"), Disk(folder / "other")
        self.home, self.busiest = self.main.path / "state", 0.0

    def fill_main(self, leaving=0):
        on_ledger(self.home, "PRAGMA wal_checkpoint(TRUNCATE)")  # or the journal's spare room would hide it for long
        self.main.fill(leaving)

    def hold(self, seconds=None):
        self.busiest = max(self.busiest, busy_share(self.scene.daemons[0], seconds or self.dice.choice(self.holds)))

    def expect_health_to_name(self, disk, part):
        def names_it():
            body = self.scene.health().json()
            return body[part] == "failing" and disk.is_named_in(" ".join(body["faults"]))

        self.scene.expect(names_it, f"/healthz did not name the disk under {part!r}")

    def hold_ledger(self, seconds=None):
        self.hold(seconds)
        self.expect_health_to_name(self.main, "database")
        told = {
            "log": lambda: [event["error"] for event in self.scene.events("daemon.trouble")],
            "alert": lambda: [alert["message"] for alert in self.scene.received("/alert")],
        }
        for where, said in told.items():
            self.scene.expect(lambda said=said: any(map(self.main.is_named_in, said())), f"no {where} named the disk")
        self.main.free()

    def admission(self):
        with self.scene.idle():
            pass
        self.fill_main()
        self.hold_ledger()

    def reply(self):
        self.scene.during(self.dice.choice(NODES), self.fill_main)
        self.hold_ledger(max(self.holds))

    def function(self):
        self.scene.during("function", self.fill_main)
        self.hold_ledger()

    def conclusion(self):
        """Smaller writes still fit."""
        self.scene.during(NODES[-1], lambda: on_ledger(self.home, _BALLAST) or self.fill_main(3_000_000))
        self.hold_ledger()
        on_ledger(self.home, "DROP TRIGGER ballast; DROP TABLE ballast")

    def webhook(self):
        self.scene.during("delivery", self.fill_main)
        self.hold_ledger()

    def any(self):
        """It runs out at whichever write comes after a random number of pages."""
        time.sleep(self.dice.uniform(0, EVERY))
        self.fill_main(self.dice.randrange(400_000))
        self.hold_ledger()

    def file(self):
        self.scene.during(NODES[-1], self.other.fill)
        self.hold()
        self.scene.expect(
            lambda: any(self.other.is_named_in(event["error"]) for event in self.scene.events("delivery.pending")),
            "no delivery named the disk",
        )
        self.other.free()

    def checkout(self):
        """The fetch fits, or not even that."""
        with self.scene.idle():
            self.fill_main(self.dice.choice([0, 1_000_000]))
            self._merge(self.main)

    def tests(self):
        self.other.fill(self.dice.choice([0, 20_000, 100_000, 400_000]))
        self._merge(self.other)

    def _merge(self, disk):
        project = self.scene.project
        project.write("workflows/w.tests.yaml", TESTS)
        project.write("notes.txt", f"{self.dice.random()}\n" * (100_000 if disk is self.main else 1))
        commit = project.commit()
        self.hold()
        self.expect_health_to_name(disk, "scheduler")
        disk.free()
        self.scene.expect(
            lambda: commit in [event["commit"] for event in self.scene.events("commit.applied")],
            "a good commit was not applied once there was room",
            120,
        )


def daemon_trial(folder, seed, moments, holds):
    dice = random.Random(seed)
    with staged(Project(folder)) as scene:
        trial = Trial(scene, folder, dice, holds)
        with trial.main, trial.other:
            briefs = trial.other.path / "briefs"
            scene.write_repo({"file": f"{briefs}/{{{{ run.id }}}}.md"})
            os.environ["TMPDIR"] = str(trial.other.path)
            scene.start_daemon(trial.home)
            del os.environ["TMPDIR"]
            scene.begin()
            for moment in dice.sample(moments, len(moments)):
                getattr(trial, moment)()
                scene.wait_for_a_new_brief()
            happened, broken = scene.end()
            answers = {f"{run.id}.md": f"{run.answer}\n" for run in read_ledger(scene.state) if run.status in ANSWERED}
            files = {path.name: path.is_file() and path.read_text() for path in briefs.iterdir()}
            return happened | {"most of a core used while full": f"{trial.busiest:.2f}"}, broken | {
                "files missing, partial or stray": sorted(answers.items() ^ files.items()),
                "commits rejected": scene.events("commit.rejected"),
                "spinning": [trial.busiest] if trial.busiest > 0.8 else [],
                "damage": damage(trial.home),
            }


def damage(home):
    with contextlib.closing(sqlite3.connect(home / "ledger.db")) as ledger:
        found = [row for row in ledger.execute("PRAGMA integrity_check") if row != ("ok",)]
    return found + ([] if (home / ".gitignore").read_text() == "*\n" else [".gitignore"])


def by_hand_trial(folder, seed, tries):
    """Each command gets a random amount of room. If that is too little it must say so, and work once there is more."""
    dice, project, refused, wrong = random.Random(seed), Project(folder), 0, []
    ends = {"start": {"type": "input"}, "out": {"type": "output"}}
    asks = ends | {"ok": {"type": "approval"}, "no": {"type": "output"}}
    project.workflow({"nodes": asks, "edges": ["start -> ok", "ok.approved -> out", "ok.rejected -> no"]}, "asks")
    project.workflow({"nodes": ends, "edges": ["start -> out"]})
    schedule = {"workflow": "w", "every": "1d", "inputs": {"text": "Hello"}, "deliver": [{"file": "brief.md"}]}
    project.write("schedules/s.yaml", schedule)
    project.commit()

    def command(*words):
        return subprocess.run([COMMAND, *words], cwd=project.root, capture_output=True, text=True)

    def short_of_room(most, *words):
        nonlocal refused
        disk.fill(dice.randrange(most))
        ended = command(*words)
        disk.free()
        refused += ended.returncode != 0
        if ended.returncode and (not disk.is_named_in(ended.stderr) or "Traceback" in ended.stderr):
            wrong.append((words, ended.stderr))
        return ended.returncode == 0

    for number in range(tries):
        with Disk(folder / f"disk-{number}") as disk:
            os.environ["CRONOGRAPH_HOME"] = str(home := disk.path / "state")
            for most in (1, 400_000, 800_000):  # the first open, which makes the tables
                short_of_room(most, "run", "w", "Hello")
            if (asking := command("run", "asks", "Hello")).returncode != 3:
                wrong.append(("once there was room", asking.stderr))
                continue
            (waiting,) = project.runs("waiting")
            short_of_room(200_000, "run", "w", "Hello")
            short_of_room(200_000, "schedules", "trigger", "s")
            if not short_of_room(120_000, "approve", waiting["id"]):
                command("approve", waiting["id"])
            for run in project.runs():
                if run["status"] != "succeeded" and (again := command("runs", "retry", run["id"])).returncode:
                    wrong.append(("retry", again.stderr))
            wrong += damage(home)
    return {"commands": 6 * tries, "short of room": refused}, {"unclear, damaged or stuck": wrong}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--moments", nargs="*", choices=MOMENTS, default=MOMENTS)
    parser.add_argument("--holds", type=float, nargs="+", default=[4, NODE_TIMEOUT + 3], help="seconds it stays full")
    parser.add_argument("--by-hand", type=int, default=3, help="rounds of commands for each seed")
    given = parser.parse_args()
    if not os.environ.get(_INSIDE):
        command = in_mount_namespace(sys.executable, "-m", __spec__.name, *sys.argv[1:])
        os.execvpe(command[0], command, os.environ | {_INSIDE: "1"})

    def trials():
        for seed in given.seeds:
            forget_own_settings()
            with tempfile.TemporaryDirectory() as folder:
                if given.moments:
                    yield f"daemon, seed {seed}", daemon_trial(Path(folder, "d"), seed, given.moments, given.holds)
                if given.by_hand:
                    yield f"by hand, seed {seed}", by_hand_trial(Path(folder, "h"), seed, given.by_hand)

    return report(trials())


if __name__ == "__main__":
    sys.exit(main())
