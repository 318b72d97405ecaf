import argparse
import os

from benchmarks import cluster, event_traffic, faults
from runner.core.times import parse_time
from runner.records.run import Call, RunRecord


def test_a_few_kills_among_failing_servers_break_no_promise(tmp_path):
    happened, broken = faults.fault_run(tmp_path, kills=3, seed=7)
    assert {promise: cases for promise, cases in broken.items() if cases} == {}
    assert happened["records"]["succeeded"] and happened["webhook requests"]
    assert happened["webhooks accepted"]


def test_a_kill_among_three_daemons_breaks_no_promise(project, postgres_url, model, capsys):
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    broken = cluster.faults(project, None, model, argparse.Namespace(seed=3, slots=40, faults=["kill"]))
    assert {promise: cases for promise, cases in broken.items() if cases} == {}
    assert "'runs after a list': 0" not in capsys.readouterr().out


def test_the_checks_on_events_see_a_lost_one_and_a_doubled_one():
    def run(run_id, schedule, text):
        times = {"started": "1970-01-01T00:00:01Z", "finished": "1970-01-01T00:00:02Z"}
        return RunRecord(id=run_id, workflow="w", schedule=schedule, status="succeeded", inputs={"text": text}, **times)

    runs = [run("h", "hook", "one"), run("a", "second", "h"), run("b", "second", "h"), run("c", "third", "a")]
    accepted, end = {"one": ["h", "other"], "two": ["gone"]}, {"id": "c", "schedule": "third"}
    assert event_traffic.events_lost(runs, accepted) == ["two", "b", "the last roll-up"]
    assert event_traffic.events_started_twice(runs, accepted, [end, end]) == ["one", ("second", "h"), "c"]


def test_each_check_sees_a_broken_promise():
    due, call = "1970-01-01T00:00:01Z", Call("first", "m", 1, 1, 0, 0.0, 0.0)
    runs = [RunRecord(id="r", workflow="w", schedule="skip", due=due, status="succeeded", answer="A", calls=[call])]
    outside, slot = faults.Outside(0), {"schedule": "skip", "due": due}
    outside.asked = [("r", "first", True), ("r", "first", True), ("stranger", "first", True)]
    outside.posted = [(slot, "one", False), (slot, "another", False)]
    assert faults.slots_without_a_record(runs, parse_time("1970-01-01"), parse_time("1970-01-01T00:00:02")) == [
        ("skip", 2)
    ]
    assert faults.slots_run_twice(runs, outside, [slot, slot]) == ["stranger", ("skip", due)]
    assert faults.recorded_calls_paid_again(runs, outside) == [("r", "first")]
    assert faults.billed_calls_not_on_the_record(runs, outside) == faults.deliveries_lost(runs, outside) == ["r"]
    assert faults.budget_faults(runs, 0.03, 0.02) == {
        "budgets exceeded": ["$0.03 of $0.02"],
        "budgets never reached": ["$0.02"],
    }
    assert faults.slots_without_one_key_of_their_own(outside) == [("skip", due)]
