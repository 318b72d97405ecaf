import json
import threading

import pytest

from runner.ledger import meter, runs
from tests.support.models import Answer
from tests.support.project import until
from tests.support.rig import PAID

DEAREST = Answer(usage=(5, 499))
"""$0.0025, and about what a call reserves."""


@pytest.fixture(autouse=True)
def paid(project, model):
    project.workflow(PAID)
    model.answer = lambda prompt: DEAREST


@pytest.mark.parametrize(
    ("period", "cron", "slots"),
    [
        ("day", "0 20-23,0 * * *", ["01-04T11:00", "01-04T12:00", "01-04T13:00", "01-04T14:00", "01-04T15:00"]),
        ("month", "0 0 28-31,1 * *", ["01-27T15:00", "01-28T15:00", "01-29T15:00", "01-30T15:00", "01-31T15:00"]),
    ],
)
def test_a_spent_budget_alerts_once_and_skips_slots_until_the_zones_period_ends(rig, model, period, cron, slots):
    rig.schedule(cron=cron, timezone="Asia/Tokyo", budget={period: 0.006})
    rig.deploy()
    rig.reach(*(f"2027-{slot}" for slot in slots))
    assert [slot[6:] for slot in rig.slots()] == ["succeeded", "succeeded", "failed", "skipped budget", "succeeded"]
    assert (rig.runs()[2]["error"]["kind"], len(model.prompts)) == ("budget", 3)
    assert rig.alerts() == [("budget", f"The {period} budget of the schedule 's' is spent")]


def test_raising_the_budget_lets_the_next_slot_run(rig):
    rig.schedule(budget={"day": 0.003})
    rig.deploy()
    rig.reach("01:00", "02:00")
    rig.schedule(budget={"day": 1})
    rig.deploy()
    rig.reach("03:00")
    assert rig.slots() == ["01:00 succeeded", "02:00 failed", "03:00 succeeded"]


def test_a_run_budget_that_is_too_small_alerts_once_a_day_and_is_not_retried(rig, model):
    rig.schedule(cron="0 1,2 * * *", budget=0.001, retries=2)
    rig.deploy()
    rig.reach("01:00", "02:00", "2027-01-05T01:00")
    assert [(run["status"], run["attempt"]) for run in rig.runs()] == [("failed", 1)] * 3
    assert ([kind for kind, _ in rig.alerts()], model.prompts) == (["budget", "budget"], [])


@pytest.mark.parametrize("owner", ["policy", "workflow"])
def test_schedules_that_share_a_budget_share_its_alert_which_a_trigger_sends_itself(rig, project, owner):
    if owner == "policy":
        project.edit("cronograph.yaml", "timezone", "policy: {budget: {day: 0.003}}\ntimezone")
    else:
        project.edit("workflows/w.yaml", "nodes", "budget: {day: 0.003}\nnodes")
    rig.schedule("a")
    rig.schedule("b")
    project.cli("schedules trigger a")
    for name in "ab":
        assert project.cli("schedules trigger --json", name, code=1)["error"]["kind"] == "budget"
    assert [alert["alert"] for alert in rig.received("/alert")] == ["budget"]
    assert len(rig.alerts()) == 1


def test_spend_survives_retries_and_finished_calls_are_not_paid_again(rig, project, model):
    project.edit("workflows/w.yaml", "out: {", "b: {type: agent, instructions: Second., retries: 0}, out: {")
    project.edit("workflows/w.yaml", "a -> out", "a -> b -> out")
    model.answer = lambda prompt: Answer(status=503) if "Second." in prompt and len(model.prompts) < 4 else DEAREST
    rig.schedule(retries={"count": 2, "delay": "5m"})
    rig.deploy()
    attempts = []
    for time in ("01:00", "01:04:59", "01:05:01", "01:15", "01:15:02"):
        rig.reach(time)
        attempts.append(len(model.prompts) - 1)
    (run,) = rig.runs()
    assert attempts == [1, 1, 2, 2, 3]
    assert (run["status"], run["attempt"], run["error"], run["cost_usd"]) == ("succeeded", 3, None, 0.005)
    assert (run["unanswered_calls"], len(rig.received()), rig.alerts()) == (0, 1, [])


def test_a_run_budget_covers_every_attempt(rig, project, model):
    model.answer = lambda prompt: Answer(usage=(5, 499), stop="refusal")
    rig.schedule(budget=0.006, retries={"count": 9, "delay": "0s"})
    rig.deploy()
    rig.reach("01:00")
    (run,) = rig.runs()
    assert (run["error"]["kind"], run["attempt"], run["cost_usd"]) == ("budget", 3, 0.005)
    assert project.cli("runs retry --json", run["id"], code=1)["error"]["kind"] == "budget"
    assert len(model.prompts) == 2


def test_a_call_that_times_out_is_on_the_record_and_stays_charged(rig, project, model):
    model.answer = lambda prompt: Answer(wait=60)
    project.edit("workflows/w.yaml", "retries: 0", "retries: 0, timeout: 2s")
    rig.schedule(budget={"day": 0.004})
    while not project.cli("schedules trigger s --json", code=1)["unanswered_calls"]:
        pass  # the time can run out before the call is made, while the provider's package loads
    run = project.runs()[0]
    assert (run["error"]["kind"], run["calls"], run["unanswered_calls"], run["cost_usd"]) == ("timeout", [], 1, None)
    assert "cost unknown. 1 more call had no reply, and may be billed." in project.cli("runs show", run["id"])
    rig.set_clock("00:31")
    assert project.cli("schedules trigger s --json", code=1)["error"]["kind"] == "budget"


@pytest.mark.parametrize(
    ("name", "counted", "cost"), [("openai:gpt-5-mini", 1, None), ("ollama:qwen", 0, 0), ("local", 0, 0)]
)
def test_only_a_paid_models_lost_call_counts(rig, project, name, counted, cost):
    with rig.state.database.write() as connection:
        run = runs.claim(connection, runs.add(connection, workflow="w", trigger="manual", status="queued"))
    calls = meter.CallMeter(rig.state.database, run)
    for billed in (True, False):
        ticket = calls.reserve("k", node="a", model=name, workflows=["w"], usd=0, limits=(), seconds=1)
        calls.release(ticket, maybe_billed=billed)
    assert [(run["unanswered_calls"], run["cost_usd"]) for run in project.runs()] == [(counted, cost)]


@pytest.mark.parametrize("period", ["day", "month"])
def test_parallel_workers_in_parallel_processes_cannot_overshoot(project, model, period):
    project.workflow("""
        model: openai:gpt-5-mini
        nodes:
          q: {type: input, text: "1\\n2\\n3\\n4"}
          each: {type: map}
          a: {type: agent, max_tokens: 500}
          all: {type: join}
          out: {type: output}
        edges: [q -> each -> a -> all -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", "budget": {period: 0.0055}})
    all_have_started = threading.Event()
    model.answer = lambda prompt: all_have_started.wait(200) and Answer(usage=(8, 499))  # $0.001
    processes = [project.start("schedules trigger s --json") for _ in range(3)]
    until(lambda: len(project.runs("running")) == 3 and len(model.prompts) >= 5, 200)
    all_have_started.set()
    records = [(process.wait(200), json.loads(process.log()))[1] for process in processes]
    assert {record["error"]["kind"] for record in records if record["error"]} == {"budget"}
    assert (len(model.prompts), round(sum(record["cost_usd"] for record in records), 9)) == (5, 0.005)
