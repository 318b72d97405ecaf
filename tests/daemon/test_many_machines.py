"""Real daemons on one PostgreSQL, each with a state folder of its own, as on separate machines."""

import os
import shutil
import signal
import threading
import time
from collections import Counter

import pytest

from tests.support.models import Answer
from tests.support.postgres import PASSWORD, serve_postgres
from tests.support.project import called, until
from tests.support.web import serve

TWO_STAGES = """
    model: openai:gpt-5-mini
    nodes:
      q: {type: input}
      a: {type: agent, instructions: "StandIns-A of {{ run.id }}"}
      b: {type: agent, instructions: "StandIns-B of {{ run.id }}"}
      sign: {type: python, call: "sign.py:sign"}
      out: {type: output}
    edges: [q -> a -> b -> sign -> out]
"""


@pytest.fixture
def machine(project, postgres_url, tmp_path):
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    project.workflow(TWO_STAGES)
    project.write("workflows/sign.py", "def sign(value):\n    return 'first commit'\n")

    def start(name, *flags):
        os.environ["CRONOGRAPH_HOME"] = str(tmp_path / name)
        return project.start("daemon --poll 1s --worker-timeout 6s --repo", f"file://{project.root}", *flags)

    return start


def test_daemons_that_start_together_share_the_work_and_do_nothing_twice(project, model, machine):
    lock, under_way, most = threading.Lock(), set(), []

    def answer(prompt):
        with lock:
            under_way.add(prompt)
            most.append(len(under_way))
        model.closing.wait(0.3)
        under_way.discard(prompt)
        return Answer()

    model.answer = answer
    with serve({"/hook": "{}"}) as site:
        project.write("cronograph.yaml", {"concurrency": 2})
        for name in "stuv":
            schedule = {"workflow": "w", "every": "2s", "deliver": [{"webhook": f"{site.url}/hook"}]}
            project.write(f"schedules/{name}.yaml", schedule)
        project.commit()
        project.git("branch", "behind")
        project.write("README.md", "Another commit.")
        project.commit()
        daemons = [machine("one"), machine("one"), machine("two", "--ref", "behind")]
        until(
            lambda: sum(bool(daemon.events("run.finished")) for daemon in daemons) > 1 and len(site.requests) > 7, 180
        )
        until(lambda: all(daemon.events("daemon.started") for daemon in daemons), 120)
        for daemon in daemons:
            daemon.terminate()
        assert [daemon.wait(120) for daemon in daemons] == [0, 0, 0]
    ran = project.runs("succeeded")
    assert set(Counter(model.prompts).values()) == {1}
    assert set(Counter(request.headers["idempotency-key"] for request in site.requests).values()) == {1}
    assert {tuple(called(run)) for run in ran} == {("a", "b")}
    assert max(most) <= 2
    assert not list(project.home.parent.glob("*/ledger.db"))


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "frozen"])
def test_another_machine_takes_a_run_over_at_a_commit_that_the_remote_has_lost(
    project, model, machine, tmp_path, fault
):
    reply_now = threading.Event()
    model.answer = lambda prompt: (len(model.prompts) == 2 and reply_now.wait(600), Answer())[1]
    with serve({"/hook": "{}"}) as site:
        project.write(
            "schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": [{"webhook": f"{site.url}/hook"}]}
        )
        lost = project.commit()
        first = machine("one")
        until(lambda: len(model.prompts) == 2, 120)
        first.send_signal(fault)
        (run,) = project.runs("running")
        project.edit("schedules/s.yaml", "every: 1s", "every: 1s\nenabled: false")
        project.edit("workflows/sign.py", "first commit", "second commit")
        shutil.rmtree(project.root / ".git")
        project.commit()
        (tmp_path / "one" / "mirror.git").rename(tmp_path / "out of reach")

        second = machine("two")
        until(lambda: site.requests, 120)
        reply_now.set()
        if fault == signal.SIGSTOP:
            first.send_signal(signal.SIGCONT)
            until(lambda: len(project.cli("runs show --json", run["id"])["calls"]) == 3)  # what it had paid for
            first.terminate()
            assert first.wait(120) == 0
            assert first.events("run.finished") == []
    run = project.cli("runs show --json", run["id"])
    assert (run["status"], run["commit"], run["answer"]) == ("succeeded", lost, "first commit")
    assert [prompt.count("StandIns-A") for prompt in model.prompts] == [1, 0, 0]
    assert (len(site.requests), [event["runs"] for event in second.events("worker.dead")]) == (1, [1])


def test_an_outage_of_the_database_loses_no_run_and_no_live_worker(project, model, machine):
    with serve_postgres() as server:
        os.environ["CRONOGRAPH_DATABASE_URL"] = f"{server.url}/postgres"
        reply_now = threading.Event()
        model.answer = lambda prompt: (reply_now.wait(600), Answer())[1]
        project.write("schedules/s.yaml", {"workflow": "w", "every": "1s"})
        project.commit()
        daemons = [machine("one"), machine("two")]
        until(lambda: model.prompts and all(daemon.events("daemon.started") for daemon in daemons), 120)
        (run,) = project.runs("running")
        server.stop()
        reply_now.set()
        time.sleep(8)  # longer than the workers' time-out
        assert server.start()
        until(lambda: len(project.runs("succeeded")) > 3, 120)
        assert called(project.cli("runs show --json", run["id"])) == ["a", "b"]
        assert set(Counter(model.prompts).values()) == {1}
        assert [daemon.events("worker.dead") for daemon in daemons] == [[], []]
        assert all(daemon.events("daemon.trouble") and PASSWORD not in daemon.log() for daemon in daemons)
        project.stop_processes()
