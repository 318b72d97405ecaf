"""Makes the newest format's stored state by using its repo: `python -m tests.formats.freeze 2`.

Run `make generated` first, as the new fields are read from surface.txt. It writes over what is there, so it is only for
the time before that format's release.
"""

import contextlib
import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.generate import PROMISED
from tests.formats import team_2 as team
from tests.formats.frozen import commit_repo
from tests.support.models import serve_model
from tests.support.project import Project

LAST_RELEASE = "72a6253"


def freeze():
    with tempfile.TemporaryDirectory() as scratch, serve_model() as model:
        project = Project(Path(scratch))
        for name in [name for name in os.environ if name.startswith(("CRONOGRAPH_", "GIT_", "OTEL_"))]:
            del os.environ[name]
        os.environ.update(CRONOGRAPH_HOME=str(project.home), LOGNAME="operator", GIT_CONFIG_GLOBAL=os.devnull)
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1")
        sys.path.insert(0, str(team.FOLDER / "site"))
        commit_repo(project, team.FOLDER)
        with team.services(project) as world:
            try:
                commands = team.use(project, model, world)
            finally:
                project.stop_processes()
        files = {"ledger.sql": dump(project.home / "ledger.db"), "added.txt": added_to_the_surface()}
        printed = {
            "records.json": project.runs(),
            "printed.json": {line: project.cli(line) for line in commands},
            "batches.json": [list(batch.requests.items()) for batch in world.batches.batches],
        }
    files |= {name: json.dumps(value, indent=1) for name, value in printed.items()}
    files = {name: as_from_elsewhere(text, scratch) for name, text in files.items()}
    local = [*team.SECRETS.values(), "127.0.0.1", str(team.FOLDER.parent), sys.prefix]
    if leaks := [(name, text) for name in files for text in local if text in files[name] and name != "added.txt"]:
        sys.exit(f"Nothing was written, as these would be frozen: {leaks}")
    for name, text in files.items():
        (team.FOLDER / name).write_text(text + "\n")


def dump(file):
    """Python cannot dump a full-text index, so it is built again from the terms."""
    with contextlib.closing(sqlite3.connect(":memory:")) as ledger:
        with contextlib.closing(sqlite3.connect(file)) as source:
            source.backup(ledger)
        (index,) = ledger.execute("SELECT sql FROM sqlite_master WHERE name = 'search_index'").fetchone()
        ledger.execute("DROP TABLE search_index")
        rebuild = "INSERT INTO search_index (search_index) VALUES ('rebuild');"
        return "\n".join([*ledger.iterdump(), f"{index};", rebuild])


def added_to_the_surface():
    show = ["git", "show", f"{LAST_RELEASE}:./{PROMISED.name}"]
    before = subprocess.run(show, cwd=PROMISED.parent, check=True, capture_output=True, text=True).stdout.splitlines()
    added = sorted(set(PROMISED.read_text().splitlines()) - set(before))
    return "\n".join(line for line in added if re.fullmatch(r"file \S+( may be .+)?|(python|entry points) .+", line))


def as_from_elsewhere(text, scratch):
    return text.replace(scratch, "/srv/team").replace(f"'{socket.gethostname()}:", "'old-host:")


if __name__ == "__main__":
    if sys.argv[1:] != [team.FOLDER.name]:
        sys.exit(f"Only format {team.FOLDER.name} can be frozen. A released format's files never change.")
    freeze()
