"""Backfill, cancel and retry."""

import threading

import pytest

from runner.ledger import runs
from runner.ledger.logged import logged_write
from runner.runs.stopping import cancel
from tests.support.models import Answer
from tests.support.project import until
from tests.support.rig import PAID


def test_backfill_runs_in_order_only_the_slots_that_never_ran(rig, project):
    project.workflow("{nodes: {q: {type: input}, out: {type: output, text: 'At {{ run.time }}'}}, edges: [q -> out]}")
    rig.schedule(catch_up="0s")
    rig.deploy()
    rig.reach("02:00")
    done = project.cli("schedules backfill s --from 2027-01-04 --json")
    assert [(run["answer"], run["trigger"]) for run in done] == [("At 00:00", "backfill"), ("At 01:00", "backfill")]
    assert project.cli("schedules backfill s --from 2027-01-04 --json") == []
    assert rig.slots() == ["00:00 succeeded", "01:00 succeeded", "02:00 succeeded"]
    assert [sent["answer"] for sent in rig.received()] == ["At 02:00", "At 00:00", "At 01:00"]


def test_backfill_stops_at_a_failure_and_refuses_a_wrong_span(rig, project, model):
    project.workflow(PAID)
    rig.schedule()
    model.answer = lambda prompt: Answer(status=200 if len(model.prompts) == 1 else 400)
    done = project.cli("schedules backfill s --from 5h --json", code=1)
    assert [run["status"] for run in done] == ["succeeded", "failed"]
    project.cli("schedules backfill s --from 30d", code=2)
    assert "over 31 slots" in project.said()
    project.cli("schedules backfill s --from 2030-01-01", code=2)
    assert "Only past slots" in project.said()
    assert len(project.runs()) == 2


def test_cancel_stops_a_run_in_the_middle_of_a_call_and_nothing_is_sent(rig, project, model):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(wait=600)
    rig.schedule()
    rig.deploy()
    rig.reach("01:00", work=False)
    working = threading.Thread(target=rig.work)
    working.start()
    until(lambda: model.prompts)
    run = project.cli("runs cancel --json", rig.runs()[0]["id"])
    until(lambda: not working.is_alive())
    assert (run["status"], run["unanswered_calls"], rig.site.requests) == ("cancelled", 1, [])
    project.cli("runs cancel", run["id"], code=2)
    assert "has already ended" in project.said()


def test_retry_runs_the_slots_own_commit_delivers_it_and_tells_of_the_recovery(rig, project, model):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(status=500)
    rig.schedule(retries=1)
    commit = rig.deploy()
    rig.reach("01:00", "01:00:11")
    assert ([run["attempt"] for run in rig.runs()], rig.alerts()) == ([2], [("failure", "s failed")])
    (project.root / "schedules/s.yaml").unlink()
    rig.deploy()
    model.answer = lambda prompt: "At last."
    run = project.cli("runs retry --json", rig.runs()[0]["id"])
    assert (run["status"], run["attempt"], run["commit"]) == ("succeeded", 3, commit)
    assert ([sent["answer"] for sent in rig.received()], rig.alerts()[1][0]) == (["At last."], "recovery")
    project.cli("runs retry", run["id"], code=2)
    assert "Only a failed or cancelled run" in project.said()


def test_a_schedules_timeout_ends_the_attempt(rig, project, model):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(wait=600)
    rig.schedule(timeout="1s")
    error = project.cli("schedules trigger s --json", code=1)["error"]
    assert (error["kind"], error["message"]) == ("timeout", "The run timed out after 1s.")


def test_an_end_that_was_not_stored_is_not_logged(rig):
    with rig.state.database.write() as connection:
        run_id = runs.add(connection, workflow="w", trigger="manual", status="queued")
    with pytest.raises(OSError), logged_write(rig.state.database) as connection:
        cancel(connection, run_id)
        raise OSError
    with logged_write(rig.state.database) as connection:
        cancel(connection, run_id)
        assert rig.events("run.finished") == []
    assert [event["status"] for event in rig.events("run.finished")] == ["cancelled"]
