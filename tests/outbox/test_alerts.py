import os

import pytest

from runner.ledger import approvals, runs
from runner.outbox.alerts import MOST_PER_HOUR
from runner.records.steps import Answer as Decision
from runner.runs import delays
from tests.support.flows import flow
from tests.support.models import Answer
from tests.support.rig import PAID, WAITS


def test_an_outage_alerts_once_reminds_after_six_hours_and_tells_of_the_recovery(rig, project, model):
    project.workflow(PAID)
    rig.schedule()
    rig.deploy()
    model.answer = lambda prompt: Answer(status=503, error="overloaded")
    rig.reach(*(f"0{hour}:00" for hour in range(1, 7)))
    first, reason = rig.runs()[0], "anthropic:claude-haiku-4-5 answered HTTP 503: overloaded."
    assert rig.received("/alert") == [
        {
            "version": 1,
            "alert": "failure",
            "schedule": "s",
            "run": first["id"],
            "time": "2027-01-04T01:00:00Z",
            "title": "s failed",
            "message": f"At a: {reason}\nSee: cronograph runs show {first['id']}",
            "url": None,
        }
    ]
    assert rig.events("run.finished")[0]["error"] == {"node": "a", "kind": "model", "message": reason}
    rig.start("06:30")
    rig.reach("07:00", "08:00")
    model.answer = lambda prompt: "Back."
    rig.reach("09:00", "10:00")
    assert rig.alerts()[1:] == [("failure", "s is still failing"), ("recovery", "s has recovered")]


def test_a_schedule_that_flaps_cannot_flood_and_the_last_alert_says_so(rig, project, model):
    project.workflow(PAID)
    rig.schedule(every="1m")
    rig.deploy()
    model.answer = lambda prompt: Answer(status=500 if len(model.prompts) % 2 else 200)
    rig.reach(*(f"00:{minute}" for minute in range(31, 45)))
    assert [kind for kind, _ in rig.alerts()] == ["failure", "recovery"] * MOST_PER_HOUR
    assert ["go only to the log" in alert["message"] for alert in rig.received("/alert")[::2]] == [False] * 4 + [True]
    assert len(rig.events("alert.held_back")) == 2


def test_a_missing_key_fails_the_run_with_its_name(rig, project):
    project.workflow(PAID)
    rig.schedule()
    rig.deploy()
    rig.reach("01:00")
    (alert,) = rig.received("/alert")
    assert "ANTHROPIC_API_KEY is not set." in alert["message"]
    assert "ANTHROPIC_API_KEY is not set." in rig.events("run.finished")[0]["error"]["message"]


def test_an_approval_that_expires_fails_the_run_and_frees_the_schedule(rig, project):
    project.workflow(WAITS)
    rig.schedule(cron="0 1 * * mon,wed")
    rig.deploy()
    rig.reach("01:00")
    rig.set_clock("2027-01-05T01:01")
    assert rig.runs()[0]["error"]["kind"] == "expired"
    rig.reach("2027-01-06T01:00")
    assert [kind for kind, _ in rig.alerts()] == ["approval", "failure", "approval"]


def test_a_call_that_waits_alerts_with_its_arguments(rig, project, model):
    model.answer = lambda prompt: Answer("", "web", {"url": rig.site.url})
    top = {"model": "openai:gpt-4o-mini", "tools": {"web": {"type": "web_fetch", "approval": True}}}
    project.workflow(flow("q -> a -> out", top, a={"type": "agent", "tools": ["web"]}))
    rig.schedule(cron="0 1 * * *")
    rig.deploy()
    rig.reach("01:00")
    assert rig.alerts() == [("approval", "s is waiting for approval at a")]
    assert rig.site.url in str(rig.received("/alert")[0]).partition("Call the tool web?")[2]


def test_a_long_run_of_empty_days_alerts_once_until_something_is_new(rig, project):
    def feed(*ids):
        items = "".join(f"<item><guid>{one}</guid><title>{one}</title></item>" for one in ids)
        rig.site.routes["/feed"] = f"<rss version='2.0'><channel><title>F</title>{items}</channel></rss>"

    news = {"type": "fetch", "new_only": True, "sources": [{"feed": f"{rig.site.url}/feed"}]}
    project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
    rig.schedule(cron="0 7 * * *", alert_after_empty="2d")
    rig.deploy()
    alerts_by_day = []
    for day in range(4, 13):
        feed("one", *["two"] * (day >= 9))
        rig.reach(f"2027-01-{day:02}T07:00")
        alerts_by_day.append(len(rig.alerts()))
    assert [run["status"][0] for run in rig.runs()] == list("seeeeseee")
    assert alerts_by_day == [0, 0, 0, 1, 1, 1, 1, 1, 2]
    assert rig.alerts()[0] == ("quiet", "s has found nothing new for 2d")


def test_a_schedules_own_targets_replace_the_settings_and_a_file_may_be_under_home(rig, project, tmp_path):
    os.environ["HOME"] = str(tmp_path)
    rig.schedule(catch_up="0s", alert=[{"file": "~/{{ run.schedule }}-{{ run.date }}.md"}])
    rig.deploy()
    rig.start("01:30")
    assert rig.alerts() == []
    assert (tmp_path / "s-2027-01-04.md").read_text().startswith("s missed 1 slot")


def alerts_at(rig, time):
    rig.set_clock(time)
    delays.alert_stalled_runs(rig.state.database, rig.current.live.repo)
    return rig.alerts()


@pytest.mark.parametrize("doing", ["has not started", "is still running", "is being retried"])
def test_a_daily_run_that_has_not_ended_after_an_hour_alerts_every_six_hours(rig, project, model, doing):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(status=503)
    rig.schedule(cron="0 7 * * *", retries={"count": 1, "delay": "12h"})
    rig.deploy()
    rig.reach("07:00", work=doing == "is being retried")
    if doing == "is still running":
        with rig.state.database.write() as connection:
            runs.claim(connection, rig.jobs.waiting[0][1], "rig", rig.jobs.waiting[0][2])
    assert alerts_at(rig, "07:59") == []
    alert = ("stalled", f"s is held up: its run {doing}")
    assert alerts_at(rig, "08:01") == alerts_at(rig, "14:00") == [alert]
    assert alerts_at(rig, "14:02") == [alert, alert]


def test_a_run_may_work_for_as_long_as_its_timeout_says(rig):
    rig.schedule(cron="0 7 * * *", timeout="3h")
    rig.deploy()
    rig.reach("07:00", work=False)
    with rig.state.database.write() as connection:
        runs.claim(connection, rig.jobs.waiting[0][1], "rig", rig.jobs.waiting[0][2])
    assert alerts_at(rig, "10:59") == []
    assert alerts_at(rig, "11:01") == [("stalled", "s is held up: its run is still running")]


def test_waiting_for_jitter_or_for_a_person_is_not_stalling(rig, project):
    project.workflow(WAITS)
    rig.schedule(cron="0 7 * * *", jitter="10h")
    rig.deploy()
    rig.reach("07:00")
    ((start, run_id, _),) = rig.jobs.waiting
    assert start.hour >= 9 and alerts_at(rig, f"{start:%H:%M}") == []
    rig.reach("17:00")
    rig.set_clock("20:00")
    with rig.state.database.write() as connection:  # as an answer on the dashboard leaves it
        (question,) = approvals.unanswered(connection, run_id)
        approvals.decide(connection, question.id, Decision(True, "", None), "ada")
        runs.update(connection, question.run_id, status="queued")
    assert [kind for kind, _ in alerts_at(rig, "20:01")] == ["approval"]
