import os
from datetime import timedelta

import pytest

from runner.daemon.outbox_worker import OutboxWorker
from runner.ledger import outbox
from runner.outbox.sending import ATTEMPTS
from tests.support.project import until
from tests.support.web import Reply


def delivery(rig):
    return [(sent["status"], sent["attempts"]) for sent in rig.runs()[0]["deliveries"]]


def wait(rig, seconds):
    rig.moment += timedelta(seconds=seconds)
    rig.post()


@pytest.fixture
def news(rig, project):
    rig.site.routes["/feed"] = (
        "<rss version='2.0'><channel><item><guid>1</guid><title>Ferry</title></item></channel></rss>"
    )
    fetch = {"type": "fetch", "new_only": True, "sources": [{"feed": f"{rig.site.url}/feed"}]}
    project.workflow({"nodes": {"news": fetch, "out": {"type": "output"}}, "edges": ["news -> out"]})


def test_a_delivery_backs_off_under_one_key_then_dies_alerts_and_gives_its_items_back(rig, project, news):
    rig.site.routes["/hook"] = Reply(status=503)
    rig.schedule()
    project.cli("schedules trigger s")
    for attempts, seconds in enumerate([5, 10, 20, 40], 1):
        wait(rig, seconds - 1)
        assert delivery(rig) == [("pending", attempts)]
        wait(rig, 1)
    assert (project.cli("schedules trigger s --json")["status"], rig.alerts()) == ("empty", [])
    for _ in range(ATTEMPTS):
        wait(rig, 3600)
    assert project.runs("succeeded")[0]["deliveries"][0]["status"] == "failed"
    assert len({request.headers["idempotency-key"] for request in rig.site.requests if request.path == "/hook"}) == 1
    assert len(rig.received()) == ATTEMPTS
    assert rig.alerts() == [
        ("delivery", "s has not yet been delivered to webhook-1"),
        ("delivery", "s could not be delivered to webhook-1"),
    ]
    assert "Ferry" in project.cli("schedules trigger s --json")["answer"]


def test_a_target_that_refuses_is_given_up_sooner_and_holds_back_no_other(rig, project):
    rig.site.routes["/gone"] = Reply(status=410)
    rig.schedule(deliver=[{"webhook": f"{rig.site.url}/gone"}, {"webhook": f"{rig.site.url}/hook"}])
    project.cli("schedules trigger s")
    for _ in range(4):
        wait(rig, 60)
    assert (delivery(rig), [kind for kind, _ in rig.alerts()]) == ([("failed", 3), ("sent", 1)], ["delivery"])


@pytest.mark.parametrize(("headers", "at_start"), [({}, ("sent", 2)), ({"Retry-After": "600"}, ("pending", 1))])
def test_a_daemon_that_starts_tries_at_once_unless_the_target_said_to_wait(rig, project, headers, at_start):
    rig.site.routes["/hook"] = [Reply(status=429, headers=headers), ""]
    rig.schedule()
    project.cli("schedules trigger s")
    rig.deploy()
    OutboxWorker(rig.state, rig.reporter).drain(60)
    wait(rig, 0 if not headers else 599)
    assert delivery(rig) == [at_start]
    wait(rig, 2)
    assert delivery(rig) == [("sent", 2)]


@pytest.mark.parametrize(("asked", "alerts"), [(600, [0, 1, 1]), (14400, [1, 1, 1])])
def test_a_delivery_that_is_put_off_for_long_alerts_once_and_still_goes(rig, asked, alerts):
    rig.site.routes["/hook"] = [*[Reply(status=429, headers={"Retry-After": str(asked)})] * 3, ""]
    rig.schedule(cron="0 1 * * *")
    rig.deploy()
    rig.reach("01:00")
    for count in alerts:
        assert len(rig.alerts()) == count
        wait(rig, asked + 1)
    assert delivery(rig) == [("sent", 4)]
    (alert,) = rig.received("/alert")
    assert "429" in alert["message"] and "The target asked for a wait, so the next try is at 2027" in alert["message"]


def test_a_missing_secret_alerts_at_once_and_the_answer_goes_when_it_is_set(rig, project):
    rig.schedule(deliver=[{"webhook": "${HOOK}"}])
    rig.deploy()
    rig.reach("01:00")
    wait(rig, 5)
    (alert,) = rig.received("/alert")
    assert alert["message"].startswith("HOOK is not set.")
    assert rig.events("delivery.pending")[0]["error"].startswith("HOOK is not set.")
    project.write(".env", f"HOOK={rig.site.url}/hook")
    wait(rig, 10)
    assert (delivery(rig), len(rig.received()), len(rig.alerts())) == ([("sent", 3)], 1, 1)
    assert os.environ["HOOK"].encode() not in project.stored()


def test_a_message_whose_sender_died_is_sent_when_the_lease_ends(rig):
    rig.schedule()
    rig.deploy()
    rig.reach("01:00", work=False)
    rig.worker.work(*rig.jobs.waiting.pop()[1:])
    with rig.state.database.write() as connection:
        outbox.lease(connection, outbox.due(connection)[0].id, 90)
    wait(rig, 89)
    assert rig.received() == []
    wait(rig, 2)
    assert delivery(rig) == [("sent", 2)]


def test_a_backlog_for_a_target_that_hangs_delays_no_other(rig):
    rig.deploy()
    rig.site.routes["/hangs"] = lambda request: rig.site.closing.wait() and ""
    with rig.state.database.write() as connection:
        for number, path in enumerate(["hangs"] * 70 + ["hook"]):
            address, message = {"webhook": f"{rig.site.url}/{path}"}, {"title": "", "text": "", "payload": {}}
            outbox.add(connection, str(number), target=path, address=address, message=message, alert="daemon")
    outbox_worker = OutboxWorker(rig.state, rig.reporter)
    outbox_worker.round()
    until(rig.received)
    assert len(rig.received("/hangs")) <= 4
    rig.site.closing.set()
    outbox_worker.drain(60)
