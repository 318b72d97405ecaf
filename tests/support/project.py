"""A user's repo, driven through the command line."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import yaml
from click.testing import CliRunner

from runner.cli import cronograph
from runner.ledger.state import State
from runner.ledger.tables import metadata

COMMAND = str(Path(sys.executable).with_name("cronograph"))


def until(holds, seconds=60):
    """The first true value of `holds()`. The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < give_up, "what the test waits for never happened"
        time.sleep(0.1)
    return value


def called(record):
    return [call["node"] for call in record["calls"]]


class Project:
    def __init__(self, folder):
        self.root, self.home = folder / "repo", folder / "state"
        (self.root / "workflows").mkdir(parents=True)
        self.last = None
        self._processes = []

    def write(self, path, content):
        """Text is dedented, bytes are kept, and anything else is written as YAML."""
        if not isinstance(content, str | bytes):
            content = yaml.safe_dump(content, sort_keys=False)
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return file

    def workflow(self, content, name="w"):
        return self.write(f"workflows/{name}.yaml", content)

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new))

    def git(self, *args):
        return subprocess.run(["git", *args], cwd=self.root, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        return self.git("rev-parse", "HEAD")

    def cli(self, line, *more, code=0):
        """Runs in this process. Gives standard output, parsed if JSON was asked for."""
        args = [*shlex.split(line), *more]
        self.last = CliRunner().invoke(cronograph, ["-C", str(self.root), *args], catch_exceptions=False)
        assert self.last.exit_code == code, self.last.output
        return json.loads(self.last.stdout) if {"--json", "json", "sarif"} & set(args) else self.last.stdout

    def said(self):
        """Both streams of the last command."""
        return self.last.output

    def script(self, replies):
        path = self.root.parent / "script.yaml"
        path.write_text(json.dumps(replies))
        return ["--script", str(path)]

    def run(self, text=None, *more, replies=None, name="w", code=0):
        """The record of a run, scripted if `replies` is given."""
        script = [] if replies is None else self.script(replies)
        return self.cli("run", name, *([] if text is None else [text]), *more, *script, "--json", code=code)

    def runs(self, status=None):
        return [run for run in self.cli("runs list --limit 1000 --json") if status in (None, run["status"])]

    def findings(self):
        """Each finding as (path, line, rule)."""
        found = CliRunner().invoke(cronograph, ["-C", str(self.root), "lint", "--json"], catch_exceptions=False)
        return [(finding["path"], finding["line"], finding["rule"]) for finding in json.loads(found.stdout)]

    def stored(self):
        """Every byte in the state folder, and every value in the ledger if that is on PostgreSQL."""
        files = b"".join(file.read_bytes() for file in self.home.rglob("*") if file.is_file())
        if not (state := State(self.root)).shared:
            return files
        with state.database.read() as connection:
            rows = [tuple(row) for table in metadata.sorted_tables for row in connection.execute(table.select())]
        return files + repr(rows).encode()

    def start(self, line, *more):
        """A real process, such as the daemon. `.log()` gives what it wrote, and `.events()` that as JSON."""
        log = self.root.parent / f"process-{len(self._processes)}.log"
        with log.open("w") as out:
            process = subprocess.Popen(
                [COMMAND, *shlex.split(line), *more],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        process.log = log.read_text
        process.events = lambda name=None: [
            event for event in map(json.loads, log.read_text().split("\n")[:-1]) if name in (None, event["event"])
        ]
        self._processes.append(process)
        return process

    def stop_processes(self):
        for process in self._processes:
            if process.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
