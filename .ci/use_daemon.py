"""use_daemon.py COMMAND MODEL: an installed daemon delivers the brief of the repo in this folder, and serves it.

The checkout's Python runs this, for its feed, model and mail servers. The daemon sees nothing of the checkout.
"""

import json
import logging
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.mail import serve_mail
from tests.support.models import serve_model
from tests.support.project import until
from tests.support.web import serve

TOKEN = "a-token-for-this-check"
SUMMARY = "The first ferry leaves at six."
SCHEDULE = """
workflow: brief
every: 2s
inputs: {feeds: [FEED]}
deliver: [{file: "often/{{ run.id }}.md"}, {notify: "${MAIL_URL}"}]
"""


def events(log, name):
    return [event for event in map(json.loads, log.read_text().split("\n")[:-1]) if event["event"] == name]


def delivered_run(site):
    """The first, since no later one repeats the story."""
    runs = site.get("/api/runs").raise_for_status().json()
    assert "failed" not in [run["status"] for run in runs], runs
    sent = [run for run in runs if [delivery["status"] for delivery in run["deliveries"]] == ["sent", "sent"]]
    return next((run for run in sent if run["schedule"] == "often" and "Ferry times change" in run["answer"]), None)


def check_pages(site, run):
    shows = {
        "/": "often",
        "/runs": run["id"],
        f"/runs/{run['id']}": SUMMARY,
        f"/runs/{run['id']}/graph.svg": "<svg",
        "/schedules/often": run["id"],
        "/cost": "often",
        "/metrics": "cronograph_",
        f"/api/runs/{run['id']}": SUMMARY,
    }
    for path, words in shows.items():
        assert words in site.get(path).raise_for_status().text, path
    static = re.findall(r'"(/static/[^"]+)"', site.get("/").text)
    assert static and all(site.get(path).raise_for_status().content for path in static)

    del site.headers["authorization"]
    assert [site.get(path).status_code for path in ("/", "/api/runs", "/healthz")] == [401, 401, 200]
    site.post("/sign-in", data={"name": "Check", "token": TOKEN})
    site.get("/").raise_for_status()


def check_daemon(daemon, log, mail):
    def started():
        assert daemon.poll() is None, "The daemon has ended."
        return events(log, "daemon.started")

    url = until(started, 300)[0]["url"]
    with httpx.Client(base_url=url, headers={"authorization": f"Bearer {TOKEN}"}, timeout=30, trust_env=False) as site:
        run = until(lambda: delivered_run(site), 300)
        assert (run["status"], run["dirty"], run["cost_usd"] > 0) == ("succeeded", False, True), run
        assert SUMMARY in Path(f".cronograph/out/often/{run['id']}.md").read_text()
        assert sum(SUMMARY in one.body("html") for one in mail.mails) == 1  # a later run's mail may come first
        check_pages(site, run)
    daemon.terminate()
    assert daemon.wait(60) == 0


def commit_schedule(feed):
    Path("schedules/brief.yaml").unlink()
    Path("schedules/often.yaml").write_text(SCHEDULE.replace("FEED", feed))
    for words in (["init"], ["add", "--all"], ["commit", "--message", "Add a brief"]):
        subprocess.run(["git", *words], check=True, capture_output=True)


def main(command, model_name):
    del os.environ["PYTHONPATH"]
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own code at every sign-in
    log = Path("../daemon.log")
    feed = {"/feed.xml": Path("workflows/brief/feed.xml").read_text()}
    with serve(feed) as news, serve_model() as model, serve_mail() as mail, log.open("w") as output:
        commit_schedule(f"{news.url}/feed.xml")
        model.answer = lambda prompt: SUMMARY
        os.environ.update(CRONOGRAPH_MODEL=model_name, CRONOGRAPH_TOKEN=TOKEN, MAIL_URL=mail.url())
        os.environ.update(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="not-a-real-key")
        os.environ.update(ANTHROPIC_BASE_URL=model.url, ANTHROPIC_API_KEY="not-a-real-key")
        # As the Dockerfile and the systemd unit start it: no shell fills the variable in, so the daemon must.
        os.environ["REPO_URL"] = Path.cwd().as_uri()
        arguments = ["daemon", "--repo", "${REPO_URL}", "--listen", "127.0.0.1:0"]
        daemon = subprocess.Popen([command, *arguments], stdout=output, stderr=output)
        try:
            check_daemon(daemon, log, mail)
        except BaseException:
            daemon.kill()
            print(log.read_text(), file=sys.stderr)
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
