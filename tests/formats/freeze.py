"""Makes a new format's ledger by using its repo, and kills the daemon mid-run: `python -m tests.formats.freeze N`."""

import contextlib
import json
import os
import socket
import sqlite3
import sys
import tempfile
from pathlib import Path

import httpx

from tests.formats.frozen import FORMATS, commit_repo
from tests.support.models import Answer, serve_model
from tests.support.project import Project, until
from tests.support.web import refusing_url

TOKEN = "a-token-for-the-frozen-daemon"


def use(project, model):
    model.answer = lambda prompt: "Noted."
    project.cli("run notes 'The ferry leaves at six.' --thread team")
    model.answer = lambda prompt: Answer(status=400) if "Write." in prompt else "What research found."
    project.cli("run report", code=1)
    model.answer = lambda prompt: "The second draft." if "Shorter." in prompt else "The first draft."
    by_hand = project.cli("run announce --json", code=3)["id"]
    project.cli("reject --note Shorter.", by_hand, code=3)
    project.cli("schedules pause resting")

    model.answer = lambda prompt: Answer(
        "What research found." if "Research." in prompt else "The first draft.", wait=600 * ("Write." in prompt)
    )
    daemon = project.start("daemon --listen 0")
    url = until(lambda: daemon.events("daemon.started"))[0]["url"]
    asked = len(model.prompts)
    for schedule in ("announce", "report"):
        httpx.post(
            f"{url}/api/schedules/{schedule}/trigger", headers={"authorization": f"Bearer {TOKEN}"}
        ).raise_for_status()
    until(lambda: daemon.events("run.waiting") and any("Write." in prompt for prompt in model.prompts[asked:]))
    project.stop_processes()

    model.answer = lambda prompt: "In short."
    project.cli("schedules backfill brief --from 2026-01-01 --to 2026-01-02")


def freeze(folder):
    if (folder / "ledger.sql").exists():
        sys.exit(f"{folder} is frozen already. A released format's files never change.")
    with tempfile.TemporaryDirectory() as scratch, serve_model() as model, refusing_url() as hook:
        project = Project(Path(scratch))
        for name in [name for name in os.environ if name.startswith(("CRONOGRAPH_", "GIT_"))]:
            del os.environ[name]
        os.environ.update(CRONOGRAPH_HOME=str(project.home), CRONOGRAPH_TOKEN=TOKEN, LOGNAME="operator", HOOK_URL=hook)
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="a-test-key", GIT_CONFIG_GLOBAL=os.devnull)
        commit_repo(project, folder)
        try:
            use(project, model)
        finally:
            project.stop_processes()
        files = {"records.json": json.dumps(project.runs(), indent=1)}
        with contextlib.closing(sqlite3.connect(project.home / "ledger.db")) as ledger:
            files["ledger.sql"] = "\n".join(ledger.iterdump())
    for name, text in files.items():  # as if it came from another machine
        (folder / name).write_text(
            text.replace(scratch, "/srv/team").replace(f"'{socket.gethostname()}:", "'old-host:") + "\n"
        )


if __name__ == "__main__":
    freeze(FORMATS / sys.argv[1])
