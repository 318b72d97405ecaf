import itertools
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from runner.core.times import iso
from runner.ledger import listing
from runner.runs import admission
from tests.support.models import Answer
from tests.support.rig import PAID, WAITS


def test_a_new_schedule_counts_from_when_it_is_first_seen(rig):
    rig.schedule()
    commit = rig.deploy()
    rig.reach("01:00", "02:00")
    assert rig.slots() == ["01:00 succeeded", "02:00 succeeded"]
    assert [(sent["due"], sent["commit"], sent["trigger"]) for sent in rig.received()] == [
        ("2027-01-04T01:00:00Z", commit, "schedule"),
        ("2027-01-04T02:00:00Z", commit, "schedule"),
    ]
    assert rig.alerts() == []


@pytest.mark.parametrize("down", ["stopped", "asleep"])
def test_only_the_newest_missed_slot_is_caught_up_and_one_alert_tells_of_the_rest(rig, down):
    rig.schedule()
    rig.deploy()
    rig.start("03:20") if down == "stopped" else rig.set_clock("03:20")
    rig.work()
    rig.start("03:30")
    assert rig.slots() == ["01:00 skipped missed", "02:00 skipped missed", "03:00 succeeded"]
    assert rig.alerts() == [("missed", "s missed 2 slots, the last at 2027-01-04T02:00:00Z")]
    assert len(rig.events("clock.jumped")) == (down == "asleep")


@pytest.mark.parametrize(
    ("catch_up", "back", "result"),
    [("10m", "01:09:59", "succeeded"), ("10m", "01:10", "skipped missed"), ("0s", "01:00:01", "skipped missed")],
)
def test_a_slot_is_caught_up_only_while_it_is_younger_than_catch_up(rig, catch_up, back, result):
    rig.schedule(catch_up=catch_up)
    rig.deploy()
    rig.start(back)
    rig.work()
    assert rig.slots() == [f"01:00 {result}"]
    assert [kind for kind, _ in rig.alerts()] == ([] if result == "succeeded" else ["missed"])


def test_a_long_outage_shares_one_record(rig):
    rig.schedule(every="1s")
    rig.deploy()
    rig.start("2037-01-04T00:00:00.5")
    rig.work()
    missed, caught_up = rig.runs()
    span = "every slot from 2027-01-04T00:30:01Z to 2037-01-03T23:59:59Z"
    assert (missed["reason"], missed["warnings"][0]["message"]) == ("missed", f"This record stands for {span}.")
    assert (caught_up["due"], caught_up["status"]) == ("2037-01-04T00:00:00Z", "succeeded")
    assert rig.alerts() == [("missed", f"s missed {span}")]


def test_two_schedules_that_miss_the_same_slot_each_alert(rig):
    rig.schedule("a", catch_up="0s")
    rig.schedule("b", catch_up="0s")
    rig.deploy()
    rig.start("01:30")
    assert [title[:8] for _, title in rig.alerts()] == ["a missed", "b missed"]


def test_a_clock_that_is_set_back_reruns_nothing(rig):
    rig.schedule()
    rig.deploy()
    rig.reach("01:00", "02:00", "00:45", "01:00", "02:00", "03:00")
    assert rig.slots() == ["01:00 succeeded", "02:00 succeeded", "03:00 succeeded"]
    assert len(rig.received()) == 3


def test_slots_given_up_by_a_clock_that_was_ahead_run_when_they_really_come(rig):
    rig.schedule(catch_up="0s")
    rig.deploy()
    rig.reach("02:30", "00:45", "01:00", "02:00")
    assert rig.slots() == ["01:00 succeeded", "02:00 succeeded"]


def test_editing_a_schedule_never_reruns_a_slot_or_invents_a_missed_one(rig):
    rig.schedule()
    rig.deploy()
    rig.reach("01:00")
    rig.schedule(cron="0,20 * * * *")
    rig.deploy()
    rig.reach("01:20")
    rig.set_clock("01:50")
    rig.schedule(every="10m")
    rig.deploy()
    rig.reach("02:00")
    assert rig.slots() == ["01:00 succeeded", "01:20 succeeded", "02:00 succeeded"]


def test_an_edit_that_keeps_the_timing_keeps_the_slot_that_is_owed(rig):
    rig.schedule()
    rig.deploy()
    rig.schedule(description="Edited while no daemon ran.")
    commit = rig.project.commit()
    rig.start("01:10")
    assert [(run["due"], run["commit"]) for run in rig.runs()] == [("2027-01-04T01:00:00Z", commit)]


@pytest.mark.parametrize("how", ["removed", "disabled", "paused"])
def test_a_schedule_that_is_stopped_keeps_its_history_and_owes_nothing_when_it_is_back(rig, project, how):
    rig.schedule()
    rig.deploy()
    rig.reach("01:00")
    if how == "paused":
        project.cli("schedules pause s")
    else:
        (project.root / "schedules/s.yaml").unlink() if how == "removed" else rig.schedule(enabled=False)
        rig.deploy()
    rig.reach("02:00")
    rig.start("03:10")
    project.cli("schedules resume s")
    rig.schedule()
    rig.deploy()
    rig.reach("04:00")
    assert (rig.slots(), rig.alerts()) == (["01:00 succeeded", "04:00 succeeded"], [])


@pytest.mark.parametrize(
    ("overlap", "results", "delivered", "said"),
    [
        ("skip", ["succeeded", "skipped overlap", "skipped overlap"], ["01"], "was skipped"),
        ("queue", ["succeeded", "succeeded", "succeeded"], ["01", "02", "03"], "waits its turn"),
        ("cancel", ["cancelled overlap", "cancelled overlap", "succeeded"], ["03"], "cancelled it"),
    ],
)
def test_overlap(rig, overlap, results, delivered, said):
    rig.schedule(overlap=overlap)
    rig.deploy()
    rig.reach("01:00", "02:00", "03:00", work=False)
    assert len(rig.jobs.waiting) == (3 if overlap == "cancel" else 1)
    rig.work()
    assert [slot[6:] for slot in rig.slots()] == results
    assert [sent["due"][11:13] for sent in rig.received()] == delivered
    (alert,) = rig.received("/alert")
    assert (alert["alert"], alert["run"]) == ("blocked", rig.runs()[0]["id"])
    assert f"has not started. The slot at 2027-01-04T02:00:00Z {said}" in alert["message"]


def test_a_slot_that_is_skipped_for_a_retry_alerts_with_the_error_and_again_after_six_hours(rig, project, model):
    project.workflow(PAID)
    model.answer = lambda prompt: Answer(status=503, error="overloaded")
    rig.schedule(retries={"count": 1, "delay": "12h"})
    rig.deploy()
    rig.reach(*(f"0{hour}:00" for hour in range(1, 8)))
    assert rig.slots()[:2] == ["01:00 queued", "02:00 skipped overlap"]
    assert rig.alerts() == [("blocked", "s is blocked by a run that is being retried")]
    assert "overloaded. The next attempt is at 2027-01-04T13:00:00Z." in rig.received("/alert")[0]["message"]
    rig.reach("08:00", "09:00")
    assert [kind for kind, _ in rig.alerts()].count("blocked") == 2


def test_a_run_that_overlaps_by_seconds_alerts_only_once_it_has_held_the_schedule_for_a_minute(rig):
    rig.schedule(every="30s")
    rig.deploy()
    rig.reach("00:30:30", "00:31:00", work=False)
    assert (rig.slots()[1], rig.alerts()) == ("00:31 skipped overlap", [])
    rig.reach("00:31:30", work=False)
    assert rig.alerts() == [("blocked", "s is blocked by a run that has not started")]


def test_a_queue_has_an_end(rig, monkeypatch):
    monkeypatch.setattr(admission, "MOST_QUEUED", 1)
    rig.schedule(overlap="queue")
    rig.deploy()
    rig.reach("01:00", "02:00", "03:00", work=False)
    assert rig.slots() == ["01:00 queued", "02:00 queued", "03:00 skipped overlap"]


@pytest.mark.parametrize(("overlap", "blocked"), [("skip", "skipped overlap"), ("queue", "queued")])
def test_a_waiting_run_blocks_slots_and_that_alerts_once(rig, project, overlap, blocked):
    project.workflow(WAITS)
    rig.schedule(overlap=overlap)
    rig.deploy()
    rig.reach("01:00", "02:00", "03:00")
    assert rig.slots() == ["01:00 waiting", f"02:00 {blocked}", f"03:00 {blocked}"]
    assert rig.alerts() == [
        ("approval", "s is waiting for approval at ask"),
        ("blocked", "s is blocked by a run that is waiting for approval"),
    ]
    project.cli("approve", rig.runs()[0]["id"])
    rig.reach("04:00")
    assert [sent["answer"] for sent in rig.received()] == ["Draft."]
    assert [slot[6:] for slot in rig.slots()].count("waiting") == 1


def test_jitter_delays_the_start_and_not_the_slot(rig):
    rig.schedule(jitter="10m")
    rig.deploy()
    delays = []
    for hour in ("01", "02", "03"):
        rig.reach(f"{hour}:00")
        ((start, _, _),) = rig.jobs.waiting
        delays.append(round((start - rig.moment).total_seconds()))
        rig.reach(f"{hour}:10")
    assert len(set(delays)) == 3 and all(0 < delay < 600 for delay in delays)
    assert rig.slots() == ["01:00 succeeded", "02:00 succeeded", "03:00 succeeded"]


def test_a_run_whose_job_was_lost_gets_another(rig):
    rig.schedule()
    rig.deploy()
    rig.reach("01:00", work=False)
    rig.dispatcher.requeue_lost()
    assert rig.events("run.requeued") == []
    ((_, run_id, lost),) = rig.jobs.waiting
    rig.jobs.waiting.clear()
    rig.dispatcher.requeue_lost()
    rig.worker.work(run_id, lost)
    assert rig.slots() == ["01:00 queued"]
    rig.work()
    assert (rig.slots(), len(rig.received())) == (["01:00 succeeded"], 1)


def slots_by_the_wall_clock(zone, start, end, matches, follows_clock):
    """Watches the zone's clock a quarter of an hour at a time, and knows nothing of cron."""
    quarter, found = timedelta(minutes=15), []
    latest = start.astimezone(zone).replace(tzinfo=None)
    for moment in itertools.takewhile(end.__ge__, (start + quarter * n for n in itertools.count(1))):
        wall = moment.astimezone(zone).replace(tzinfo=None)
        newly_passed = [latest + quarter * n for n in range(1, (wall - latest) // quarter + 1)]
        if matches(wall) if follows_clock else any(map(matches, newly_passed)):
            found.append(moment)
        latest = max(latest, wall)
    return found


def at(*times, days=range(7)):
    """Monday is 0."""
    return lambda wall: wall.weekday() in days and f"{wall:%H:%M}" in times


YEARS = {
    "Europe/Oslo": (2027, "30 2 * * *", at("02:30")),
    "America/New_York": (2027, "*/30 1-2 * * sun", at("01:00", "01:30", "02:00", "02:30", days=[6])),
    "Australia/Lord_Howe": (2027, "15,45 1-2 * * sun", at("01:15", "01:45", "02:15", "02:45", days=[6])),
    "America/Santiago": (2027, "0 0 * * sat,sun,mon", at("00:00", days=[5, 6, 0])),  # midnight is skipped
    "Antarctica/Troll": (2027, "0 1,2 * * sun", at("01:00", "02:00", days=[6])),  # by two hours
    "Africa/Casablanca": (2024, "30 2 * * sun", at("02:30", days=[6])),  # back first, then forward
    "Pacific/Apia": (2011, "0 7 * * thu,fri", at("07:00", days=[3, 4])),  # 30 December never came
}


@pytest.mark.parametrize("zone", YEARS)
def test_a_year_of_restarts_and_jumps_gives_every_slot_one_record(rig, zone):
    year, cron, matches = YEARS[zone]
    start = datetime(year, 1, 10, 12, tzinfo=UTC)
    slots = slots_by_the_wall_clock(ZoneInfo(zone), start, start + timedelta(days=365), matches, cron.startswith("*"))
    rig.set_clock(iso(start))
    rig.schedule(cron=cron, timezone=zone, overlap="cancel", catch_up="0s")
    rig.deploy()
    dice, awake_for = random.Random(zone), []
    for slot in slots:
        if dice.random() < 0.15 and slot != slots[-1]:
            continue
        if dice.random() < 0.05:
            rig.start(iso(slot - timedelta(seconds=dice.randint(1, 600))))
        if awake_for and dice.random() < 0.05:
            rig.reach(iso(awake_for[-1]), work=False)
        rig.reach(iso(slot), work=False)
        awake_for.append(slot)
    with rig.state.database.read() as connection:
        rows = listing.find(connection, limit=10_000)
    assert sorted((row.due, row.reason != "missed") for row in rows) == [(slot, slot in awake_for) for slot in slots]
    assert rig.jobs.count == len(awake_for)
