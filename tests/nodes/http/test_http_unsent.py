"""Tests, evals, replays, `doctor` and `plan` send nothing."""

import os

import pytest

from tests.support.flows import flow, node


@pytest.fixture
def desk(project, site):
    os.environ["DESK_KEY"] = "a-key-for-the-desk"
    fields = {"headers": {"Authorization": "${DESK_KEY}"}, "json": {"summary": "{{ value }}"}}
    nodes = {"t": node("http", url=f"{site.url}/t", **fields), "out": node("output", text="Ticket {{ value.id }}")}
    project.write("workflows/w/workflow.yaml", flow("q -> t -> out", **nodes))
    return project


def test_a_case_gives_the_reply_and_checks_the_request(desk, site):
    sent = {"method": "POST", "headers": {"Authorization": "${DESK_KEY}"}, "json": {"summary": "Disk"}}
    good = {"http": {"t": {"result": {"id": 7}}}, "expect": {"answer": "Ticket 7", "sent": {"t": [sent]}}}
    down = {"http": {"t": {"error": "HTTP 503"}}, "expect": {"error": {"kind": "http"}}}
    cases = [{"name": "good", "inputs": {"text": "Disk"}, **good}, {"name": "down", **down}]
    desk.write("workflows/w/tests.yaml", cases)
    desk.cli("test")
    desk.edit("workflows/w/tests.yaml", "summary: Disk", "summary: Fan")
    assert "Fan" in desk.cli("test", code=1)
    assert site.requests == []


def test_a_case_without_a_stand_in_fails_even_if_it_expects_to(desk, site):
    desk.write("workflows/w/tests.yaml", [{"name": "none", "expect": {"status": "failed"}}])
    assert "The request of 't' has no stand-in" in desk.cli("test", code=1)
    assert site.requests == []


def test_lint_reports_a_stand_in_for_another_kind(desk):
    desk.write("workflows/w/tests.yaml", [{"name": "a", "http": {"q": "ok"}, "expect": {"status": "failed"}}])
    assert desk.findings() == [("workflows/w/tests.yaml", 3, "unknown-node")]


def test_a_replay_has_the_old_reply_or_none(desk, site):
    old = desk.run("Disk")["id"]
    del os.environ["DESK_KEY"]

    def replayed():
        result = desk.cli("replay --json", old)
        return result["new"]["answer"], *result["notes"]

    given = "The request of 't' was not sent. It was given the old run's reply"
    assert replayed() == ("Ticket 1", f"{given}.")
    desk.edit("workflows/w/workflow.yaml", "summary", "title")
    assert replayed() == ("Ticket 1", f"{given}, which was to another URL or body.")
    desk.write("workflows/w/workflow.yaml", flow("q -> new -> out", new=node("http", url=site.url)))
    assert replayed() == ("", "The request of 'new' was not sent, and the old run has no reply to it.")
    assert len(site.requests) == 1


def test_an_eval_and_doctor_send_nothing(desk, site):
    desk.write("workflows/w/eval.yaml", {"cases": [{"name": "a", "pattern": "Ticket"}]})
    assert desk.cli("eval w --json")["accuracy"] == 1
    assert "DESK_KEY" in desk.cli("doctor")
    assert site.requests == []


def test_a_plan_calls_out_the_write_the_host_and_the_secrets(project):
    project.workflow(flow("q -> t -> out", t=node("http", url="https://example.org/a")))
    project.commit()
    write = node("http", url="https://example.com/{{ value }}", json={"key": "${B}"}, headers={"X-Key": "${A}"})
    project.workflow(flow("q -> t -> out", t=write))
    gains = project.cli("plan --base HEAD --format json")["workflows"]["w"]["gains"]
    assert [(gain["kind"], gain["name"]) for gain in gains] == [
        ("host", "example.com"),
        ("secret", "A"),
        ("secret", "B"),
        ("write", "POST https://example.com/{{ value }}"),
    ]
    assert "New request that writes" in project.cli("plan --base HEAD")
