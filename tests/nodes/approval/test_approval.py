import json
import shutil
from datetime import timedelta

import pytest

from runner.core.times import now
from runner.ledger.state import State
from runner.runs.approvals import NotWaiting
from runner.runs.execute import Options
from runner.runs.manual import answer_and_resume
from tests.support.flows import PASS, ending, flow, node, revise
from tests.support.project import called

pytestmark = pytest.mark.usefixtures("either_database")

LOOP = "q -> a -> ok, ok.approved -> out, ok.rejected -> a.feedback"
TWO = flow(
    "q -> one, q -> two, one.approved -> j, two.approved -> j, j -> out, one.rejected -> out2, two.rejected -> out3",
    one=node("approval"),
    two=node("approval"),
    j=node("join"),
)


def waits_at(record):
    return [one["node"] for one in record["waiting"]]


def test_reject_redraft_and_approve_an_edit(project):
    project.workflow(flow(LOOP, ok=node("approval", message="Send to {{ inputs.text }}?")))
    record = project.run("Kim", replies={"a": ["One"]}, code=3)
    (waiting,) = record["waiting"]
    assert (waiting["node"], waiting["message"], waiting["candidate"]) == ("ok", "Send to Kim?", "One")
    script = project.script({"a": [{"when": "Warmer.", "text": "Two"}]})
    assert (
        project.cli("reject --note Warmer. --json", record["id"], *script, code=3)["waiting"][0]["candidate"] == "Two"
    )
    edit = project.write("edit.txt", b"\xef\xbb\xbfMine\r\n{{ too }}\r\n")
    record = project.cli("approve --json", record["id"], "--edit", str(edit))
    assert (ending(record), called(record)) == (("succeeded", "Mine\n{{ too }}"), ["a", "a"])
    assert (record["decisions"], record["waiting"]) == ({"ok": ["rejected", "approved"]}, [])
    answers = [(one["decision"], one["note"], one["edited"]) for one in record["approvals"]]
    assert answers == [("rejected", "Warmer.", False), ("approved", "", True)]
    project.cli("approve", record["id"], code=2)
    project.cli("reject no-such-run", code=2)


def test_a_bad_edit_is_refused_and_the_run_still_waits(project):
    project.workflow(flow(LOOP, a=node("agent", output_schema={"type": "object"}), ok=node("approval")))
    run = project.run(replies={"a": [{"data": {"n": 1}}]}, code=3)["id"]
    for bad in ("", "n: 2", '{"n": 1e999}'):
        project.cli("approve", run, "--edit", str(project.write("edit.json", bad)), code=2)
    record = project.cli("approve --json", run, "--edit", str(project.write("edit.json", '{"n": 2}')))
    assert record["outputs"]["out"] == {"n": 2}


def test_the_approver_sees_the_verdict_even_from_outside_a_mount(project):
    project.workflow(flow("q -> ok, ok.approved -> out, ok.rejected -> out2", ok=node("approval")), "child")
    nodes = {"g": node("grader", criteria="Good.", max_attempts=1), "m": node("workflow", uses="child")}
    project.workflow(flow("q -> a -> g, g.revise -> a.feedback, g.pass -> m -> out", **nodes))
    for reply, verdict in ((PASS, ["pass", ""]), (revise("Dull."), ["exhausted", "Dull."])):
        (waiting,) = project.run(replies={"a": ["One"], "g": [reply]}, code=3)["waiting"]
        assert list(waiting["verdict"].values()) == ["g", *verdict]


def test_out_of_rounds_fails_the_run_with_no_further_draft(project):
    project.workflow(flow(LOOP, ok=node("approval", max_rounds=2)))
    run = project.run(replies={"a": ["One"]}, code=3)["id"]
    project.cli("reject", run, *project.script({"a": ["Two"]}), code=3)
    record = project.cli("reject --json", run, *project.script({"a": ["Three"]}), code=1)
    assert (ending(record), called(record)) == (("failed", "ok", "exhausted"), ["a", "a"])


def test_an_expired_approval_cannot_be_answered(project, monkeypatch):
    project.workflow(flow(LOOP, ok=node("approval")))
    early, late = (project.run(replies={"a": ["One"]}, code=3)["id"] for _ in range(2))
    monkeypatch.setattr("runner.ledger.approvals.now", lambda: now() + timedelta(days=6, hours=23))
    project.cli("approve", early)
    monkeypatch.setattr("runner.ledger.approvals.now", lambda: now() + timedelta(days=7))
    project.cli("approve", late, code=2)
    assert ending(project.cli("runs show --json", late)) == ("failed", "ok", "expired")


def test_parallel_approvals_are_answered_one_by_one(project):
    project.workflow(TWO)
    record = project.run("Hi", code=3)
    assert waits_at(record) == ["one", "two"]
    project.cli("approve --node three", record["id"], code=2)
    assert waits_at(project.cli("approve --node two --json", record["id"], code=3)) == ["one"]
    assert ending(project.cli("approve --json", record["id"])) == ("succeeded", "### one\n\nHi\n\n### two\n\nHi")


def test_an_answer_that_lost_a_race_does_not_fall_on_the_next_question(project):
    project.workflow(TWO)
    run, given = project.run("Hi", code=3)["id"], now()
    project.cli("approve", run, code=3)
    with pytest.raises(NotWaiting):
        answer_and_resume(State(project.root), run, Options(), approved=True, by="late", given=given)
    assert waits_at(project.cli("runs show --json", run)) == ["two"]


@pytest.mark.parametrize("git", ["none", "committed", "dirty"])
def test_another_process_resumes_from_the_files_as_they_were(project, model, git):
    project.write("workflows/child/rule.md", "Old rule.")
    project.write("workflows/child/workflow.yaml", flow("q -> a -> out", a=node("agent", skills=["rule.md"])))
    project.write("cronograph.yaml", {"models": {"default": "openai:gpt-4o-mini"}})
    nodes = {
        "ok": node("approval"),
        "m": node("workflow", uses="child"),
        "out": node("output", text="Old: {{ value }}"),
    }
    project.workflow(flow("q -> ok, ok.approved -> m -> out, ok.rejected -> out2", **nodes))
    commit = None if git == "none" else project.commit()
    if git == "dirty":
        project.write("workflows/child/rule.md", "Old rule, never committed.")
    rule, run = (project.root / "workflows/child/rule.md").read_text(), project.run("Hi", code=3)["id"]
    shutil.rmtree(project.root / "workflows/child")
    project.workflow("nodes: [broken")
    project.write("cronograph.yaml", "models: [broken")
    if commit:
        project.commit()
    process = project.start("approve --json", run)
    assert process.wait() == 0, process.log()
    record = project.cli("runs show --json", run)
    assert (record["answer"], record["commit"], record["dirty"]) == ("Old: A reply.", commit, git == "dirty")
    assert json.loads(model.prompts[0])[1][0]["content"] == rule


@pytest.mark.long
def test_of_two_processes_that_answer_at_once_exactly_one_counts(project):
    project.workflow(flow("q -> ok, ok.approved -> out, ok.rejected -> out2", ok=node("approval")))
    run = project.run("Hi", code=3)["id"]
    processes = {"approved": project.start("approve", run), "rejected": project.start("reject", run)}
    by_code = {process.wait(): decision for decision, process in processes.items()}
    record = project.cli("runs show --json", run)
    assert sorted(by_code) == [0, 2]
    assert [one["decision"] for one in record["approvals"]] == record["decisions"]["ok"] == [by_code[0]]
