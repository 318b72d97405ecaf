"""Real daemons. Each takes seconds to start, so each test proves several things."""

import contextlib
import json
import os
import resource
import signal
import sqlite3
import sys
import threading
from pathlib import Path

import httpx
import pytest

from runner.ledger.state import State
from tests.support.models import Answer
from tests.support.project import until as until_within
from tests.support.web import serve


def until(holds):
    return until_within(holds, 180)


@pytest.fixture
def site(project):
    with serve({"*": ""}) as site:
        site.received = lambda path: [json.loads(sent.body) for sent in site.requests if sent.path == path]
        project.write("cronograph.yaml", {"alert": [{"webhook": f"{site.url}/alert"}], "heartbeat": f"{site.url}/beat"})
        yield site


@pytest.fixture(autouse=True)
def brief(project):
    project.workflow("""
        model: openai:gpt-5-mini
        nodes: {q: {type: input}, write: {type: agent, instructions: As committed.}, out: {type: output}}
        edges: [q -> write -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": [{"file": "{{ run.id }}.md"}]})


@pytest.fixture
def reply(model):
    """The model answers once this is set."""
    go = threading.Event()
    model.answer = lambda prompt: go.wait(600) and "A reply."
    yield go
    go.set()


def finished(daemon, **wanted):
    return [event for event in daemon.events("run.finished") if wanted.items() <= event.items()]


def test_a_committed_schedule_fires_a_second_daemon_is_refused_and_sigterm_drains(project, model, reply, site):
    commit = project.commit()
    project.edit("workflows/w.yaml", "As committed.", "Not committed.")
    project.write("schedules/draft.yaml", {"workflow": "w", "every": "1s"})
    daemon = project.start("daemon")
    until(lambda: model.prompts and "/beat" in site.paths)
    second = project.start("daemon")
    assert second.wait(180) == 2
    assert "Another daemon is already running" in second.events("daemon.refused")[0]["error"]

    daemon.terminate()
    until(lambda: daemon.events("daemon.draining"))
    reply.set()
    assert daemon.wait(180) == 0
    (run,) = finished(daemon, schedule="s", status="succeeded", commit=commit, dirty=False, cost_usd=0.00125)
    assert len(daemon.events()) == len(daemon.log().splitlines())
    assert (daemon.events()[-1]["event"], daemon.events("daemon.trouble")) == ("daemon.stopped", [])
    assert "A reply." not in daemon.log()
    assert (project.home / "out" / f"{run['id']}.md").read_text() == "A reply.\n"
    assert [request["messages"][0]["content"] for request in model.requests] == ["As committed."]
    assert {(run["schedule"], run["trigger"]) for run in project.runs()} == {("s", "schedule")}


@pytest.mark.usefixtures("either_database")
def test_a_run_outlasts_a_drain_and_a_kill_at_its_own_commit_though_its_schedule_is_gone(project, model):
    project.edit("workflows/w.yaml", "out: {", "slow: {type: agent, instructions: Slow.}, out: {")
    project.edit("workflows/w.yaml", "write -> out", "write -> slow -> out")
    model.answer = lambda prompt: Answer(wait=600 if len(model.prompts) in (2, 3) else 0)
    commit = project.commit()
    daemon = project.start("daemon --drain 1s")
    until(lambda: len(model.prompts) == 2)
    daemon.terminate()
    assert daemon.wait(180) == 0
    project.git("rm", "-q", "schedules/s.yaml")
    project.commit()
    daemon = project.start("daemon")
    until(lambda: len(model.prompts) == 3)
    daemon.kill()
    daemon.wait()
    daemon = project.start("daemon")
    until(lambda: daemon.events("delivery.sent"))
    (run,) = project.runs("succeeded")
    assert (run["commit"], run["attempt"], run["cost_usd"], run["unanswered_calls"]) == (commit, 1, 0.0025, 2)
    assert ["Slow." in prompt for prompt in model.prompts] == [False, True, True, True]


def test_python_that_hangs_or_crashes_stops_no_other_schedule_and_sleep_is_downtime(project, model, site):
    project.write(
        "workflows/code.py",
        """
        import os, time
        def hang(value): print("Not JSON", flush=True); time.sleep(600)
        def crash(value): print("Not JSON", flush=True); os.kill(os.getpid(), 9)
        """,
    )
    for name in ("hang", "crash"):
        nodes = {"q": {"type": "input"}, "f": {"type": "python", "call": f"code.py:{name}"}, "out": {"type": "output"}}
        project.workflow({"nodes": nodes, "edges": ["q -> f -> out"]}, name)
        project.write(f"schedules/{name}.yaml", {"workflow": name, "every": "2s"})
    project.commit()
    daemon = project.start("daemon")
    until(lambda: len(finished(daemon, schedule="crash", status="failed")) > 1)
    before = len(finished(daemon, schedule="s", status="succeeded"))
    until(lambda: len(finished(daemon, schedule="s", status="succeeded")) > before + 1)
    assert [event["schedule"] for event in daemon.events("run.started")].count("hang") == 1
    assert [alert["title"] for alert in site.received("/alert") if alert["alert"] == "failure"] == ["crash failed"]

    daemon.send_signal(signal.SIGSTOP)
    threading.Event().wait(7)
    daemon.send_signal(signal.SIGCONT)
    until(lambda: daemon.events("clock.jumped") and any(a["alert"] == "missed" for a in site.received("/alert")))


@contextlib.contextmanager
def no_room(project, daemon):
    """Its log is under the limit, and the ledger's journal is past it."""
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    yield
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


@contextlib.contextmanager
def locked(project, daemon):
    with contextlib.closing(sqlite3.connect(State(project.root).database.place, timeout=180)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize(("fault", "said"), [(no_room, "disk"), (locked, "database is locked")])
def test_a_ledger_that_cannot_be_written_alerts_and_the_paid_reply_is_kept(project, model, reply, site, fault, said):
    project.commit()
    os.environ["CRONOGRAPH_TOKEN"] = token = "a-token-that-is-long-enough-to-be-taken"
    daemon = project.start("daemon --listen 127.0.0.1:0")
    url = until(lambda: model.prompts and daemon.events("daemon.started"))[0]["url"]
    (run,) = project.runs("running")
    with fault(project, daemon):
        reply.set()
        alert = until(lambda: [alert for alert in site.received("/alert") if alert["alert"] == "daemon"])[0]
        assert said in alert["message"] and said in daemon.events("daemon.trouble")[0]["error"]
        assert len(model.prompts) == 1
        signed = {"authorization": f"Bearer {token}"}
        health = httpx.get(f"{url}/healthz", headers=signed, trust_env=False, timeout=180).json()
        assert health["database"] == "failing" and said in " ".join(health["faults"])
    until(lambda: len(daemon.events("delivery.sent")) > 1)
    daemon.terminate()
    assert daemon.wait(180) == 0
    assert len(finished(daemon, id=run["id"], status="succeeded", cost_usd=0.00125, unanswered_calls=0)) == 1
    assert len(model.prompts) == sum(len(run["calls"]) for run in project.runs())
    assert [alert["alert"] for alert in site.received("/alert")].count("daemon") == 1


def test_a_remote_that_is_absent_and_then_bad_from_the_start_is_polled_until_it_is_good(project, model, tmp_path):
    remote = tmp_path / "remote.git"
    daemon = project.start(f"daemon --repo {remote} --ref main --poll 1s")
    until(lambda: daemon.events("upstream.unreachable") and daemon.events("daemon.started"))
    project.edit("schedules/s.yaml", "workflow: w", "workflow: absent")
    bad = project.commit()
    project.git("clone", "-q", "--bare", ".", str(remote))
    assert until(lambda: daemon.events("commit.rejected"))[0]["commit"] == bad
    project.edit("schedules/s.yaml", "workflow: absent", "workflow: w")
    good = project.commit()
    project.git("push", "-q", str(remote), "main")
    until(lambda: finished(daemon, commit=good, status="succeeded"))


def test_a_commit_that_lint_rejects_is_refused_though_the_working_tree_is_mended(project):
    project.edit("schedules/s.yaml", "workflow: w", "workflow: absent")
    project.commit()
    project.edit("schedules/s.yaml", "workflow: absent", "workflow: w")
    daemon = project.start("daemon")
    assert daemon.wait(180) == 1
    assert "[unknown-workflow]" in daemon.events("daemon.refused")[0]["error"]


def test_a_repo_with_no_commit_is_refused(project):
    project.git("init", "-q")
    daemon = project.start("daemon")
    assert daemon.wait(180) == 2
    assert "there is no commit here" in daemon.events("daemon.refused")[0]["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a signal be sent to one thread")
def test_sigterm_stops_it_whichever_thread_it_lands_on(project):
    project.edit("schedules/s.yaml", "1s", "365d")
    project.commit()
    daemon = project.start("daemon")
    until(lambda: daemon.events("daemon.started"))
    threads = Path(f"/proc/{daemon.pid}/task")
    until(lambda: (threads / f"{daemon.pid}/stat").read_text().rpartition(")")[2].split()[0] == "S")
    os.kill(min({int(thread.name) for thread in threads.iterdir()} - {daemon.pid}), signal.SIGTERM)
    assert daemon.wait(60) == 0


def test_a_deleted_ledger_alerts_an_empty_one_is_refused_and_the_rescued_one_goes_on(project, model, site):
    commit, ledger = project.commit(), project.home / "ledger.db"
    daemon = project.start("daemon --drain 1s")
    run = until(lambda: finished(daemon, status="succeeded"))[0]
    for file in project.home.glob("ledger.db*"):
        file.unlink()
    alert = until(lambda: [alert for alert in site.received("/alert") if "lost its ledger" in alert["title"]])[0]
    (rescued,) = project.home.glob("rescued-*.db")
    assert f"{ledger} was deleted or moved" in alert["message"] and rescued.name in alert["message"]
    daemon.terminate()
    assert daemon.wait(180) == 0

    ledger.write_bytes(b"")
    daemon = project.start("daemon")
    assert daemon.wait(180) == 1
    assert "is empty (0 bytes)" in daemon.events("daemon.refused")[0]["error"]

    for file in project.home.glob("ledger.db*"):
        file.unlink()
    rescued.rename(ledger)
    (project.home / "checkouts" / commit / "schedules/s.yaml").unlink()
    daemon = project.start("daemon")
    until(lambda: finished(daemon, status="succeeded"))
    assert (daemon.events("checkout.rebuilt")[0]["commit"], daemon.events("daemon.trouble")) == (commit, [])
    assert run["id"] in {run["id"] for run in project.runs()}
