import json
import os
import shutil

import pytest

from runner.ledger.state import State
from tests.support.mail import serve_mail
from tests.support.postgres import execute
from tests.support.project import until
from tests.support.web import serve


@pytest.fixture
def waiting(project):
    project.write("workflows/notes/a.md", "# Ferry\nIt moves.")
    project.workflow("""
        nodes:
          notes: {type: fetch, new_only: true, sources: [{files: notes/*.md}]}
          recall: {type: memory}
          ok: {type: approval}
          sent: {type: output}
          held: {type: output}
        edges: [notes -> recall -> ok, ok.approved -> sent, ok.rejected -> held]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": [{"file": "{{ run.id }}.md"}]})
    project.commit()
    return project.run(code=3)["id"]


def test_everything_arrives_and_goes_on_without_the_old_machine(project, postgres_url, waiting, tmp_path):
    daemon = project.start("daemon")
    scheduled = until(lambda: daemon.events("run.waiting"), 120)[0]["id"]
    daemon.terminate()
    assert daemon.wait(120) == 0
    before = project.runs()

    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    counts = project.cli("copy-state --json")
    assert {name: counts[name] for name in ("runs", "approvals", "memory", "seen")} == {
        "runs": len(before),
        "approvals": 2,
        "memory": 2,
        "seen": 2,
    }
    shutil.rmtree(project.home)
    shutil.rmtree(project.root / ".git")
    assert project.runs() == before
    assert project.cli("approve --json", scheduled)["deliveries"][0]["status"] == "sent"
    assert project.cli("approve --json", waiting)["status"] == "succeeded"
    assert project.run()["status"] == "empty"
    project.write("workflows/notes/b.md", "# Tram\nIt is late.")
    assert "Ferry" in project.run(code=3)["waiting"][0]["candidate"]


@pytest.mark.long
def test_a_pending_delivery_arrives_once_and_a_waiting_run_goes_on_from_its_step(project, postgres_url, model):
    def stop(daemon):
        daemon.terminate()
        assert daemon.wait(120) == 0

    def deliveries(run):
        return [one["status"] for one in project.cli("runs show --json", run)["deliveries"]]

    project.workflow("""
        nodes:
          q: {type: input, text: Write.}
          draft: {type: agent, model: "openai:gpt-5-mini"}
          ok: {type: approval}
          sent: {type: output}
          held: {type: output}
        edges: [q -> draft -> ok, ok.approved -> sent, ok.rejected -> held]
    """)
    drafts = (f"Draft {number}." for number in range(1, 100))
    model.answer = lambda prompt: next(drafts)
    with serve_mail() as mail, serve({"*": ""}) as hook:
        os.environ["MAIL_URL"] = mail.url()
        mail.refused["team@example.com"] = "451 Try again later"
        deliver = [{"webhook": hook.url}, {"notify": "${MAIL_URL}"}]
        project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": deliver})
        project.commit()
        old = project.start("daemon")
        unsent = until(lambda: old.events("run.waiting"), 120)[0]["id"]
        project.cli("approve", unsent)
        waiting = until(lambda: [one["id"] for one in old.events("run.waiting") if one["id"] != unsent], 120)[0]
        stop(old)
        assert (deliveries(unsent), mail.mails) == (["sent", "pending"], [])

        os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
        project.cli("copy-state")
        shutil.rmtree(project.home)
        mail.refused.clear()
        new = project.start("daemon")
        until(lambda: deliveries(unsent) == ["sent", "sent"], 120)
        project.cli("approve", waiting)
        until(lambda: deliveries(waiting) == ["sent", "sent"], 120)
        stop(new)
    assert [json.loads(request.body)["answer"] for request in hook.requests] == ["Draft 1.", "Draft 2."]
    assert [one.body("plain").split("\n")[0] for one in mail.mails] == ["Draft 1.", "Draft 2."]


def test_it_refuses_to_mix_two_ledgers_or_to_copy_one_in_use(project, postgres_url, waiting):
    project.cli("copy-state", code=2)
    assert "CRONOGRAPH_DATABASE_URL is not set" in project.said()
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    with State(project.root).sole_daemon():
        project.cli("copy-state", code=2)
    assert "daemon is already running" in project.said()
    project.cli("copy-state")
    project.cli("copy-state", code=2)
    assert "already in use" in project.said()
    assert execute(postgres_url, "SELECT count(*) FROM runs") == [(1,)]
