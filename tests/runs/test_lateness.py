from runner.runs.lateness import alert_late_runs
from tests.support.models import Answer
from tests.support.rig import PAID, WAITS
from tests.support.web import Reply


def begin(rig, **fields):
    rig.schedule(cron="0 4 * * *", deliver_by="10m", **fields)
    rig.deploy()
    rig.reach("04:00", work=False)


def late(rig, *times):
    for time in times:
        rig.set_clock(time)
        alert_late_runs(rig.state.database)
    rig.post()
    return [
        f"{one['title']}. {one['message'].splitlines()[1]}" for one in rig.received("/alert") if one["alert"] == "late"
    ]


def test_a_run_that_delivers_in_time_is_not_late_however_late_it_is_looked_at(rig):
    begin(rig)
    rig.reach("04:09")
    assert late(rig, "05:00") == []


def test_a_run_that_has_not_ended_alerts_once(rig):
    rig.project.workflow(WAITS)
    begin(rig)
    rig.work()
    assert late(rig, "04:09") == []
    told = ["s is late. The run is waiting for approval. Approve, reject or cancel it."]
    assert late(rig, "04:11", "04:12") == told
    rig.project.cli("approve", rig.runs()[0]["id"])
    assert late(rig, "12:00") == told


def test_a_run_that_ended_late_between_two_looks_alerts(rig):
    begin(rig)
    rig.reach("04:20")
    assert late(rig, "04:21") == ["s is late. The run ended at 2027-01-04T04:20:00Z."]


def test_a_retry_past_the_deadline_alerts_at_once(rig, model):
    model.answer = lambda prompt: Answer(status=500)
    rig.project.workflow(PAID)
    begin(rig, retries={"count": 1, "delay": "1h"})
    rig.work()
    (told,) = late(rig, "04:01")
    assert told.startswith("s will be late. The run is being retried.")


def test_a_delivery_that_is_still_pending_alerts(rig):
    rig.site.routes["/hook"] = Reply(status=503)
    begin(rig)
    rig.work()
    assert late(rig, "04:00:01") == []
    (told,) = late(rig, "04:11")
    assert told.startswith("s is late. The run has ended, but its answer has not reached webhook-1.")


def test_a_delivery_that_arrived_late_between_two_looks_alerts(rig):
    rig.site.routes["/hook"] = [Reply(status=503), Reply()]
    begin(rig)
    rig.work()
    rig.reach("04:30")
    assert late(rig, "04:31") == [
        "s is late. The run ended in time, but its answer reached webhook-1 at 2027-01-04T04:30:00Z."
    ]


def test_runs_by_hand_and_cancelled_runs_are_never_late(rig):
    begin(rig)
    rig.project.cli("runs cancel", rig.runs()[0]["id"])
    rig.set_clock("05:00")
    rig.project.cli("runs retry", rig.runs()[0]["id"])
    rig.project.cli("schedules trigger s")
    assert late(rig, "06:00") == []
