"""Real processes. Each takes seconds to start, so each test proves several things."""

import json
import os
import shutil
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from runner.core.times import iso, now
from runner.ledger import schedules, tables
from runner.ledger.state import State
from tests.support.project import until
from tests.support.web import Reply, serve

pytestmark = pytest.mark.long
ECHO = "{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}"
AGENT = """
    model: openai:gpt-5-mini
    nodes: {q: {type: input}, write: {type: agent, instructions: As committed.}, out: {type: output}}
    edges: [q -> write -> out]
"""


@pytest.fixture
def site(project):
    with serve({"*": ""}) as site:
        site.received = lambda path: [json.loads(sent.body) for sent in site.requests if sent.path == path]
        project.write("cronograph.yaml", {"timezone": "UTC", "alert": [{"webhook": f"{site.url}/alert"}]})
        project.workflow(ECHO)
        yield site


def daily(project, site, name, *, minutes_ago=7, **fields):
    slot = (now() - timedelta(minutes=minutes_ago)).replace(second=0, microsecond=0)
    usual = {"workflow": "w", "cron": f"{slot.minute} {slot.hour} * * *", "inputs": {"text": "Hello"}}
    project.write(f"schedules/{name}.yaml", usual | {"deliver": [{"webhook": f"{site.url}/{name}"}]} | fields)
    return iso(slot)


def once(project, code, *flags):
    process = project.start("daemon --once", *flags)
    assert process.wait(180) == code, process.log()
    return process.events("daemon.finished")[0]


def outcomes(project, name):
    return [(run["status"], run["reason"]) for run in project.runs() if run["schedule"] == name]


def last_looked(project, name, **ago):
    with State(project.root).database.write() as connection:
        schedules.put(connection, name, cursor=now() - timedelta(**ago))


def test_the_first_start_runs_the_slot_just_gone_and_a_second_repeats_nothing(project, site, either_database):
    slot = daily(project, site, "brief", jitter="5h")
    daily(project, site, "old", minutes_ago=7 * 60)
    daily(project, site, "off", enabled=False)
    project.commit()
    assert once(project, 0)["failures"] == []
    daily(project, site, "added", minutes_ago=30)  # before the last start, when it did not exist
    project.commit()
    once(project, 0)
    assert [(run["schedule"], run["due"], run["status"]) for run in project.runs()] == [("brief", slot, "succeeded")]
    assert site.paths == ["/brief"]


def test_slots_between_starts_raise_no_alert_unless_the_newest_is_too_old(project, site):
    project.write("schedules/often.yaml", {"workflow": "w", "every": "1s", "catch_up": "0s"})
    daily(project, site, "old", minutes_ago=7 * 60)
    project.commit()
    once(project, 0)
    last_looked(project, "old", hours=8)
    assert once(project, 1)["failures"] == ["The newest slot of old was older than its `catch_up`."]
    assert outcomes(project, "often").count(("succeeded", None)) == 2
    assert set(outcomes(project, "often")) == {("succeeded", None), ("skipped", "missed")}
    assert outcomes(project, "old") == [("skipped", "missed")]
    (alert,) = site.received("/alert")
    assert "old missed 1 slot" in json.dumps(alert)


def test_a_dropped_day_raises_an_alert_although_the_next_days_slot_runs(project, site):
    daily(project, site, "brief")
    project.commit()
    once(project, 0)
    with State(project.root).database.write() as connection:
        connection.execute(tables.runs.update().values(due=now() - timedelta(days=2)))
    last_looked(project, "brief", hours=47)
    (failure,) = once(project, 1)["failures"]
    assert failure.startswith("No start came in time for the slot of brief")
    assert sorted(outcomes(project, "brief")) == [("skipped", "missed"), ("succeeded", None), ("succeeded", None)]
    (alert,) = site.received("/alert")
    assert "brief missed 1 slot" in json.dumps(alert)


def test_a_calendar_that_fails_in_a_year_that_lint_did_not_read_holds_up_no_other_schedule(project, site):
    year = now().year - 1
    event = f"UID:1\nDTSTART:{year}0101T000000Z\nRRULE:FREQ=MINUTELY;INTERVAL=30;UNTIL={year}1001T000000Z"
    project.write("schedules/off.ics", f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n")
    daily(project, site, "a", minutes_ago=7 * 60, **{"except": [{"calendar": "off.ics"}]})
    project.write("schedules/b.yaml", {"workflow": "w", "every": "1s"})
    project.commit()
    once(project, 0)
    last_looked(project, "a", days=now().timetuple().tm_yday + 200)
    assert once(project, 1)["failures"][0].startswith("The slots of a are not known. The calendar off.ics")
    assert outcomes(project, "b").count(("succeeded", None)) == 2


def test_what_is_due_soon_is_waited_for_and_the_rest_is_left_for_the_next_start(project, site):
    project.workflow(
        "{nodes: {q: {type: input}, p: {type: python, call: 'f.py:f'}, o: {type: output}}, edges: [q -> p -> o]}", "bad"
    )
    project.write("workflows/f.py", "def f(value):\n    raise ValueError('broken')\n")
    daily(project, site, "soon", workflow="bad", retries={"count": 1, "delay": "1s"})
    daily(project, site, "later", workflow="bad", retries={"count": 1, "delay": "1h"})
    daily(project, site, "busy")
    site.routes["/busy"] = Reply(status=429, headers={"Retry-After": "3600"})
    project.commit()
    failed, retried, unsent = once(project, 1)["failures"]
    assert "of soon failed" in failed
    assert "of later is to be tried again" in retried
    assert "is left for the next start" in unsent
    runs = {run["schedule"]: (run["status"], run["attempt"]) for run in project.runs()}
    assert runs == {"soon": ("failed", 2), "later": ("queued", 2), "busy": ("succeeded", 1)}


BEGAN_A_MINUTE_AGO = """
from datetime import timedelta
from runner import cli
from runner.core.times import now
from runner.daemon import once

first = [now() - timedelta(minutes=1)]
once.now = lambda: first.pop() if first else now()
cli.main()
"""


def test_a_slow_start_takes_nothing_from_the_wait_for_a_message(project, site):
    daily(project, site, "brief")
    site.routes["/brief"] = [Reply(status=503, headers={"Retry-After": "10"}), ""]
    project.commit()
    command = [sys.executable, "-P", "-c", BEGAN_A_MINUTE_AGO, "daemon", "--once"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=300)
    assert (done.returncode, site.paths) == (0, ["/brief", "/brief"]), done.stderr


def test_a_run_that_waits_for_approval_holds_up_neither_the_exit_nor_fails_it(project, site):
    project.workflow("""
        nodes: {q: {type: input}, gate: {type: approval}, out: {type: output}, held: {type: output, deliver: false}}
        edges: [q -> gate, gate.approved -> out, gate.rejected -> held]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "overlap": "queue"})
    project.commit()
    waiting = once(project, 0)["waiting"]
    assert once(project, 0)["waiting"] == waiting == [run["id"] for run in project.runs("waiting")]
    assert len(project.runs("queued")) == len(waiting) == 1


def test_a_stopped_run_is_finished_first_elsewhere_from_a_shallow_clone_of_a_rejected_commit(
    project, site, model, either_database, tmp_path
):
    go = threading.Event()
    model.answer = lambda prompt: go.wait(600) and "A reply."
    project.workflow(AGENT)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": [{"webhook": f"{site.url}/s"}]})
    good = project.commit()
    first = project.start("daemon --once --drain 1s")
    until(lambda: model.prompts)
    first.terminate()
    assert first.wait(180) == 1
    assert "has not ended" in first.events("daemon.finished")[0]["failures"][0]
    go.set()

    project.edit("workflows/w.yaml", "-> out", "-> nowhere")
    project.commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "elsewhere"))
    (home := tmp_path / "other-state").mkdir()
    if either_database == "sqlite":
        shutil.copy(project.home / "ledger.db", home)
    shutil.rmtree(project.root)
    shutil.rmtree(project.home)
    project.root, os.environ["CRONOGRAPH_HOME"] = tmp_path / "elsewhere", str(home)
    (failure,) = once(project, 1, "--worker-timeout", "2s")["failures"]
    assert failure.startswith("The newest commit is not applied.")
    assert [run["commit"] for run in project.runs("succeeded")] == [good, good]
    assert len(site.received("/s")) == 2


def test_beside_a_daemon_that_never_rests_it_ends_and_starts_no_slot_twice(project, site, postgres_url):
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "overlap": "queue"})
    project.commit()
    daemon = project.start("daemon")
    until(lambda: daemon.events("run.finished"), 180)
    once(project, 0)
    slots = [run["due"] for run in project.runs()]
    assert len(slots) == len(set(slots))
    assert daemon.poll() is None


def test_a_chain_is_run_to_its_end_in_the_chosen_environment(project, site):
    project.write("cronograph.yaml", {"timezone": "UTC", "environments": {"staging": {}}})
    daily(project, site, "a", environments={"staging": {"deliver": [{"webhook": f"{site.url}/staging"}]}})
    for name, cause in ("ba", "cb"):
        project.write(f"schedules/{name}.yaml", {"workflow": "w", "on": {"after": cause}})
    project.commit()
    os.environ["CRONOGRAPH_ENV"] = "staging"
    once(project, 0)
    assert sorted(run["schedule"] for run in project.runs("succeeded")) == ["a", "b", "c"]
    assert site.paths == ["/staging"]


def test_it_cannot_listen(project):
    project.cli("daemon --once --listen 0", code=2)
    assert "cannot --listen" in project.said()
