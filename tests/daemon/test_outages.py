"""The ledger goes away in the middle of a run, and comes back."""

import os
import time
from collections import Counter
from types import SimpleNamespace

import pytest

from benchmarks import database_restarts, full_disk, outages
from runner.core import deadline
from runner.daemon import fault_reporter
from runner.daemon.outbox_worker import OutboxWorker
from runner.ledger import outbox
from runner.ledger.database import LedgerError
from runner.records.run import RunRecord
from tests.support.models import Answer

NOTE = """
    import pathlib

    def note(text: str):
        "Takes a note."
        with pathlib.Path({path!r}).open("a") as notes:
            notes.write("noted ")
        return text
"""


@pytest.fixture
def outage(rig, monkeypatch):
    """Once `begins()` holds, two writes are refused, and for a run's time limits each takes an hour."""
    outage, write = SimpleNamespace(begins=lambda: False, refused=0, waited=0), rig.state.database.write

    def write_or_refuse(**how):
        if outage.refused < 2 and outage.begins():
            outage.refused += 1
            raise LedgerError("It is away.")
        return write(**how)

    def wait(_):
        outage.waited += 3600

    monkeypatch.setattr(rig.state.database, "write", write_or_refuse)
    monkeypatch.setattr(rig.state.database, "on_wait", wait)
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + outage.waited))
    return outage


def test_a_paid_reply_that_waits_for_the_ledger_does_not_time_out(rig, project, model, outage):
    project.workflow("""
        model: openai:gpt-5-mini
        nodes: {q: {type: input, text: Go.}, a: {type: agent, timeout: 10m, retries: 0}, out: {type: output}}
        edges: [q -> a -> out]
    """)
    rig.schedule(timeout="20m")
    rig.deploy()
    outage.begins = lambda: model.prompts
    rig.reach("01:00")
    assert (rig.slots(), len(model.prompts), outage.refused) == (["01:00 succeeded"], 1, 2)


@pytest.mark.parametrize(
    "node",
    [{"type": "python", "call": "code.py:note"}, {"type": "agent", "tools": ["note"]}],
    ids=["function", "tool"],
)
def test_python_that_ended_during_an_outage_is_not_run_again(rig, project, model, outage, tmp_path, node):
    notes = tmp_path / "notes"
    project.write("workflows/code.py", NOTE.format(path=str(notes)))
    nodes = {"q": {"type": "input", "text": "Go."}, "n": node, "out": {"type": "output"}}
    tools = {"tools": {"note": {"type": "python", "call": "code.py:note"}}} if "tools" in node else {}
    project.workflow(
        {"model": "openai:gpt-5-mini", "timeout": "10m", **tools, "nodes": nodes, "edges": ["q -> n -> out"]}
    )
    model.answer = lambda _: Answer() if notes.exists() else Answer(tool="note", args={"text": "Hello"})
    rig.schedule()
    rig.deploy()
    outage.begins = notes.exists
    rig.reach("01:00")
    assert (rig.slots(), notes.read_text(), outage.refused) == (["01:00 succeeded"], "noted ", 2)


@pytest.fixture
def leased(rig, monkeypatch):
    """A brief that this process has taken to send, at 01:00 and for 90 seconds."""
    rig.schedule()
    rig.deploy()
    worker = OutboxWorker(rig.state, rig.reporter)
    worker.round()
    monkeypatch.setattr(rig, "post", lambda: None)
    rig.reach("01:00")
    with rig.state.database.write() as connection:
        assert outbox.lease(connection, outbox.due(connection)[0].id, 90)
    return worker


def test_a_lease_that_ran_out_in_an_outage_is_left_to_its_sender_for_a_moment(rig, leased, monkeypatch):
    rig.set_clock("01:10")
    rig.reporter.report("admit slots", LedgerError("It is away."))
    monkeypatch.setattr(fault_reporter, "time", SimpleNamespace(monotonic=lambda: 0))  # however slow the machine
    leased.drain(60)
    assert rig.received() == []
    monkeypatch.setattr(fault_reporter, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 60))
    leased.drain(60)
    assert len(rig.received()) == 1


@pytest.mark.usefixtures("leased")
def test_a_daemon_that_finds_another_dead_keeps_its_own_leases(rig):
    with rig.state.database.write() as connection:
        outbox.make_all_due(connection, starting=False)
        assert outbox.due(connection) == []
        outbox.make_all_due(connection)
        assert len(outbox.due(connection)) == 1


def test_a_reservation_that_postgresql_stored_and_never_confirmed_costs_nothing(tmp_path):
    happened, broken = database_restarts.by_hand_trial(tmp_path, 1, [("reserve", "immediate")], [0])
    assert {promise: cases for promise, cases in broken.items() if cases} == {}
    assert happened["commands that failed and said so"] == 1


def test_each_check_sees_a_broken_promise(project):
    runs = [RunRecord(id=name, workflow="w", status=name) for name in ("succeeded", "failed", "skipped")]
    briefs = [{"id": "stranger", "due": "noon"}] * 2
    assert outages.broken_by(runs, Counter({("succeeded", "first"): 2}), briefs) == {
        "runs without an answer": [("failed", None)],
        "briefs lost": ["succeeded"],
        "briefs doubled": ["noon"],
        "calls paid twice": [("succeeded", "first")],
        "runs whose record differs from the bill": ["succeeded"],
    }
    project.runs()
    assert full_disk.damage(project.home) == []
    os.truncate(project.home / ".gitignore", 0)
    assert full_disk.damage(project.home) == [".gitignore"]
