import os

import pytest

from runner.core.errors import CronographError
from runner.daemon import housekeeping
from runner.daemon.clock import Clock
from tests.support.project import until
from tests.support.rig import PAID, WAITS
from tests.support.web import Reply


def test_an_old_run_loses_its_outputs_and_keeps_its_answer_and_cost(rig, project, model):
    project.workflow(PAID)
    project.edit("cronograph.yaml", "timezone", "retention: 2d\ntimezone")
    rig.site.routes["/hook"] = ["", Reply(status=503, headers={"Retry-After": "86400"})]
    rig.schedule()
    rig.deploy()
    rig.reach("01:00", "02:00", "03:00")
    old, undelivered, young = rig.runs()
    costs = project.cli("cost --json")
    rig.set_clock("2027-01-06T02:30")
    housekeeping.prune(rig.state, rig.current.live)
    assert old["outputs"] and rig.runs() == [old | {"outputs": {}}, undelivered, young]
    assert project.cli("cost --json") == costs


def test_a_checkout_stays_while_it_is_live_or_a_run_needs_it(rig, project):
    def remaining():
        for folder in rig.state.checkouts.iterdir():
            os.utime(folder, (0, 0))
        housekeeping.remove_checkouts(rig.state, rig.current.live)
        return {folder.name for folder in rig.state.checkouts.iterdir()}

    project.workflow(WAITS)
    rig.schedule()
    needed = rig.deploy()
    rig.reach("01:00")
    rig.deploy()
    live = rig.deploy()
    assert remaining() == {needed, live}
    assert project.cli("approve --json", rig.runs()[0]["id"])["commit"] == needed
    assert remaining() == {live}


def test_a_heartbeat_that_fails_is_only_logged(rig, project):
    project.edit("cronograph.yaml", "timezone", f"heartbeat: {rig.site.url}/beat\ntimezone")
    rig.site.routes["/beat"] = ["", Reply(status=404)]
    rig.deploy()
    for failures in (0, 1):
        housekeeping.send_heartbeat(rig.current.live)
        assert len(rig.events("heartbeat.failed")) == failures
    assert rig.site.paths == ["/beat", "/beat"]


def test_the_list_of_schedules_says_when_no_daemon_runs(rig, project):
    rig.schedule()
    rig.deploy()
    housekeeping.note_alive(rig.state)
    assert "No daemon" not in project.cli("schedules list")
    rig.set_clock("00:40")
    assert "No daemon has run since 2027-01-04T00:30:00Z." in project.cli("schedules list")


def test_trouble_is_logged_and_alerted_once_and_an_alert_that_fails_goes_to_the_outbox(rig):
    rig.site.routes["/alert"] = [Reply(status=503), ""]
    rig.deploy()
    assert not rig.reporter.recent
    for _ in range(3):
        with rig.reporter.reported("write"):
            raise OSError(28, "No space left on device")
    until(lambda: len(rig.alerts()) == 2)
    assert rig.alerts() == [("daemon", "The daemon cannot write")] * 2
    assert len({request.headers["idempotency-key"] for request in rig.site.requests}) == 1
    said = "[Errno 28] No space left on device. The disk that holds the file is full. Free some space on it."
    assert rig.events("daemon.trouble") == [{"doing": "write", "error": said}]


def test_a_scheduler_that_has_died_is_a_trouble(rig, monkeypatch):
    rig.deploy()
    monkeypatch.setattr(Clock, "running", False)
    with pytest.raises(CronographError, match="no slot fires"):
        rig.dispatcher.keep_time()
