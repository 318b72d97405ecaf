import contextlib
import re
import sqlite3

import pytest

from tests.support.flows import ending, flow, node, warned

CARD = "4111 1111 1111 1111"


def recalled(record):
    return re.findall(r"(?m)^- \[\d{4}-\d\d-\d\dT[\d:]{8}Z\] (.*(?:\n  .*)*)", record["outputs"]["m"])


@pytest.mark.usefixtures("either_database")
def test_it_recalls_the_newest_from_any_thread_and_then_records(project):
    project.workflow(flow("q -> m -> out", m=node("memory", segment="facts", retention=3, limit=2)))
    first = project.run("Apple", "--thread", "one")
    assert first["answer"] == "Apple"
    assert first["memory"] == [{"node": "m", "segment": "facts", "scope": "", "status": "stored"}]
    assert recalled(project.run("Birch", "--thread", "two")) == ["Apple"]
    project.run("Cedar")
    assert recalled(project.run("Daisy")) == ["Birch", "Cedar"]
    project.workflow(flow("q -> m -> out", m=node("memory", segment="facts", retention=9)))
    assert recalled(project.run("Elder")) == ["Birch", "Cedar", "Daisy"]


@pytest.mark.usefixtures("either_database")
def test_relevant_recalls_what_shares_words_with_the_value(project):
    project.workflow(flow("q -> m -> out", m=node("memory", recall="relevant", limit=1)))
    for fact in ("I own two bicycles", "My kettle is red", "The roof leaks"):
        project.run(fact)
    assert recalled(project.run("Which bicycle bell?")) == ["I own two bicycles"]
    assert project.run("Anything else")["answer"] == "Anything else"


@pytest.mark.usefixtures("either_database")
def test_workflows_segments_and_scopes_are_kept_apart(project):
    def tell(text, who, segment="facts", name="w"):
        inputs = {"inputs": {"text": {"type": "string"}, "who": {"type": "string"}}}
        project.workflow(
            flow("q -> m -> out", inputs, m=node("memory", segment=segment, scope="{{ inputs.who }}")), name
        )
        return recalled(project.run(text, "--input", f"who={who}", name=name))

    tell("Secret", "ann")
    assert [tell("1", "bob"), tell("2", "%"), tell("3", "ann", "other"), tell("4", "ann", name="other")] == [[]] * 4
    assert tell("5", "ann") == ["Secret"]


@pytest.mark.usefixtures("either_database")
def test_a_turn_is_stored_with_the_answer_and_only_once_the_run_has_one(project):
    edges = "q -> m -> a -> ok, ok.approved -> out, ok.rejected -> a.feedback"
    project.workflow(flow(edges, m=node("memory", record="turn"), ok=node("approval")))
    assert project.run("Failed", replies={}, code=1)["memory"] == []
    waiting = project.run("Waited", replies={"a": ["Sure."]}, code=3)
    assert (waiting["memory"], recalled(project.run("Meanwhile", replies={}, code=1))) == ([], [])
    assert [write["status"] for write in project.cli("approve --json", waiting["id"])["memory"]] == ["stored"]
    assert recalled(project.run("Later", replies={}, code=1)) == ["Waited\n  Answer: Sure."]


def test_a_failed_write_is_on_the_record_and_the_answer_stands(project):
    project.workflow(flow("q -> m -> t -> out", m=node("memory"), t=node("memory", segment="turns", record="turn")))
    project.runs()
    project.run("")
    with contextlib.closing(sqlite3.connect(project.home / "ledger.db")) as ledger:
        ledger.execute("CREATE TRIGGER full BEFORE INSERT ON memory BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    record = project.run("Hi")
    assert (record["status"], warned(record)) == ("degraded", ["m", "t"])
    assert [write["status"] for write in record["memory"]] == ["failed", "failed"]


@pytest.mark.usefixtures("either_database")
def test_blocked_text_is_not_remembered_and_does_not_block_later_runs(project):
    guard = node("guard", rules={"credit_card": "block"})
    project.workflow(flow("q -> m -> g, g.allowed -> out, g.blocked -> out2", m=node("memory"), g=guard))
    assert project.run(f"Use {CARD}")["output"] == "out2"
    record = project.run("Hello")
    assert (record["output"], recalled(record)) == ("out", ["Use [REDACTED_CREDIT_CARD]"])
    assert CARD.encode() not in project.stored()


@pytest.mark.usefixtures("either_database")
def test_text_that_a_guard_could_have_blocked_but_did_not_is_remembered_whole(project):
    nodes = {"m": node("memory", scope="{{ value }}"), "g": node("guard", rules={"email": "block"})}
    project.workflow(flow("q -> m -> a -> g, g.allowed -> out, g.blocked -> out2", **nodes))
    assert ending(project.run("ann@example.com", replies={"a": ["Hi."]})) == ("succeeded", "Hi.")
    assert recalled(project.run("bob@example.com", replies={"a": ["Hi."]})) == []
    assert recalled(project.run("ann@example.com", replies={"a": ["Hi."]})) == ["ann@example.com"]
