"""What release 1.1 added and stored keeps working. Nothing in `2/` may be changed to make these pass."""

import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest

from runner.ledger.state import State
from runner.ledger.tables import metadata
from tests.formats import frozen, team_2
from tests.formats.team_2 import FOLDER
from tests.formats.usage import unused
from tests.support.feedback import PAGES, links
from tests.support.models import Answer
from tests.support.plugins import install  # noqa: F401 - a fixture
from tests.support.project import called, until
from tests.support.schema import differences

RECORDS = frozen.records(FOLDER)


def stored(workflow, status, **more):
    wanted = {"workflow": workflow, "status": status, **more}
    (found,) = (record for record in RECORDS if wanted.items() <= record.items())
    return found


def read(name):
    return json.loads((FOLDER / name).read_text())


@pytest.fixture
def world(project, model, install, monkeypatch):  # noqa: F811 - `install` forgets plugins afterwards
    monkeypatch.syspath_prepend(FOLDER / "site")
    with team_2.services(frozen.check_out(project, FOLDER)) as services:
        yield services


@pytest.fixture
def team(project, world, either_database):
    return frozen.restore(project, FOLDER)


def test_the_files_use_every_field_and_name_that_was_new():
    assert unused(FOLDER) == []


@pytest.mark.long
def test_a_field_or_name_that_no_file_uses_is_noticed(tmp_path):
    copy = shutil.copytree(FOLDER, tmp_path / "copy")
    for name, text in [
        ("repo/cronograph.yaml", """dependencies: ["pyyaml>=6", "langgraph; python_version >= '3'"]"""),
        ("repo/workflows/toolbox.yaml", " max_replans: 1,"),
        ("repo/workflows/toolbox.yaml", ", method: PATCH"),
        ("repo/workflows/desk/tests.yaml", " location: Hall,"),
        ("program.py", ', tone="warm"'),
        ("site/team_kinds.py", "expand("),
    ]:
        (copy / name).write_text((copy / name).read_text().replace(text, ""))
    assert unused(copy) == [
        "file settings.dependencies",
        "file tests.cases[].sources.*[].location",
        "file workflow.nodes.*(http).method may be PATCH",
        "file workflow.nodes.*(planner).max_replans",
        "python runner.plugins.expand",
        "python workflow.stream(inputs)",
    ]


def test_the_ledger_has_rows_in_every_table_that_was_written_then():
    sql = (FOLDER / "ledger.sql").read_text()
    made, filled = (set(re.findall(rf'(?m)^{verb} "?(\w+)', sql)) for verb in ("CREATE TABLE", "INSERT INTO"))
    assert (made & metadata.tables.keys()) - filled <= {"checkpoints"} < made  # which only format 1 wrote


def test_the_repo_lints_passes_its_tests_and_keeps_its_slots_and_ceilings(project, world, model):
    assert project.cli("lint --strict --json") == []
    assert [workflow["passed"] for workflow in project.cli("test --json")["workflows"]] == [True]
    model.answer = lambda prompt: '{"verdict": "pass", "feedback": ""}'
    assert project.cli("eval digest --json")["accuracy"] == 1
    assert project.cli("schedules next weekday --after 2030-05-16T12:00 --count 1 --json") == ["2030-05-22T06:00:00Z"]
    plan = project.cli("plan --base HEAD --format json")["workflows"]
    calls = {"adviser": 7, "chat": 1, "chores": 1, "desk": 16, "digest": 10}
    calls |= {"note": 2, "overnight": 2, "refund": 3, "toolbox": 28, "triage": 3}
    assert {name: entry["max_calls"] for name, entry in plan.items()} == calls
    project.edit("workflows/desk/workflow.yaml", "Tested offline, with every stand-in.", "LOUD")
    assert [rule for _, _, rule in project.findings()] == ["no-shouting"]


def test_the_program_is_given_the_same(project, world, model):
    model.answer = lambda prompt: Answer(tool="till", args={"order": 7}) if "Refund" in prompt else "A reply."
    done = subprocess.run([sys.executable, FOLDER / "program.py"], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    expected = {
        "record": ["program", {}, 0, ["started"]],
        "answer": "A reply.",
        "nodes": ["message", "assistant", "out"],
        "finished": ["message", "assistant", "out"],
        "tokens": "A reply.",
        "calls": 1,
        "last": ["run_finished", {"text": "Three.", "tone": "warm"}],
        "graph": ["A reply.", {"message": "Four.", "assistant": "A reply.", "out": "A reply."}, "succeeded", True],
        "custom": "A reply.",
        "drawing": True,
        "outer": {"text": "Six.", "answer": "A reply.", "status": "succeeded"},
        "plugin": "polly in 50 tokens",
        "waiting": "raised",
        "langgraph": "A reply.",
    }
    assert json.loads(done.stdout) == expected
    assert all(text in model.prompts[3] for text in ("One.", "Two.", "Three.", "Four."))


def test_the_ledger_opens_whole_with_todays_tables(team):
    assert frozen.holds(team.runs(), RECORDS) == RECORDS
    for line, printed in read("printed.json").items():
        assert printed and frozen.holds(team.cli(line), printed) == printed, line
    assert [row["name"] for row in team.cli("schedules list --json") if row["paused"]] == ["weekday"]
    with State(team.root).database.read() as connection:
        assert differences(connection, other_tables=True) == []
    team.cli("runs list --env staging", code=2)
    assert "belongs to the environment 'production'" in team.said()


def test_a_failed_run_is_retried_from_where_it_failed_and_sends_no_request_again(team, world, model):
    record = team.cli("runs retry --json", stored("triage", "failed")["id"])
    assert (record["status"], called(record)) == ("succeeded", ["steps", "each/write", "each/write"])
    (prompt,) = model.prompts
    assert "Second step" in prompt
    assert world.desk.requests == []


@pytest.mark.parametrize(("schedule", "told"), [("refund", "the customer."), (None, "the customer kindly.")])
def test_an_approved_tool_call_goes_on_with_its_own_files_and_pays_for_one_more_turn(team, model, schedule, told):
    record = team.cli("approve --json", stored("refund", "waiting", schedule=schedule)["id"])
    assert (record["status"], called(record)) == ("succeeded", ["clerk"] * 3)
    assert ["Refunded order 7." in prompt and told in prompt for prompt in model.prompts] == [True]


def test_seen_items_do_not_come_again(team, world):
    team.edit("workflows/digest/feed.xml", "</channel>", "<item><title>Tram is late</title></item></channel>")
    world.board.parent.mkdir()
    answer = team.cli("schedules trigger digest.north --json")["answer"]
    assert [text in answer for text in ("Stand-up", "lantern", "Tram", "Bridge", "Library")] == [True] * 3 + [False] * 2


@pytest.mark.real_model
def test_memory_is_recalled_by_its_vectors_and_a_closed_fact_is_not(team, model):
    model.answer = lambda prompt: "Noted." if "Advise." in prompt else '{"facts": []}'
    assert team.cli("run adviser 'Which name has our puppy?' --json")["status"] == "succeeded"
    recalled = ("My dog is called Rex.", "can spend 150", "can spend 70", "harbour")
    assert [text in model.prompts[0] for text in recalled] == [True, True, False, False]


def test_a_daemon_finishes_all_that_was_left_and_pays_for_nothing_again(team, world, model):
    killed, queued = stored("triage", "running"), stored("triage", "queued")
    batched, digest = stored("overnight", "queued"), stored("digest", "succeeded")
    assert (batched["reason"], digest["deliveries"][1]["status"]) == ("batch", "pending")
    world.board.parent.mkdir()
    world.batches.answer = lambda prompt: "Calm."
    world.batches.finish(world.batches.add("anthropic", *read("batches.json")))
    model.answer = lambda prompt: team_2.SUMMARY if "cables" in prompt else "A reply."
    daemon = team.start("daemon --listen 0")
    url = until(lambda: daemon.events("daemon.started"), 120)[0]["url"]

    def ended(schedule):
        return [event["id"] for event in daemon.events("run.finished") if event["schedule"] == schedule]

    def record(run_id):
        found = team.cli("runs show --json", run_id)
        assert found["status"] == "succeeded"
        return found

    until(lambda: len(ended("triage")) == 2 and ended("overnight") and world.board.exists(), 120)
    assert record(killed["id"])["answer"].split().count("before.") == 1
    assert ["Second step" in prompt for prompt in model.prompts] == [True, False, False]
    assert "The fan is loud." in model.prompts[1] and record(queued["id"])
    assert [json.loads(request.body) for request in world.desk.requests] == [{"step": "A reply."}]
    assert [call["batched"] for call in record(batched["id"])["calls"]] == [True, True]
    assert (len(world.batches.batches), world.batches.live) == (1, [])

    def post(path, secret, **more):
        headers = {"authorization": f"Bearer {os.environ[secret]}", **more}
        return httpx.post(url + path, json={}, headers=headers, timeout=60).raise_for_status().json()

    assert post("/hooks/triage", "HOOK_KEY", **{"idempotency-key": "alert-1"}) == {"id": killed["id"]}
    link = links(until(world.board.read_text), "useful")[0]
    assert not httpx.post(link.replace(PAGES, url), timeout=60).is_error
    assert len(team.cli("feedback list --mark useful --json")) == 1
    post("/api/schedules/digest.south/trigger", "OPERATOR_TOKEN")
    (roll_up,) = until(lambda: ended("roll-up"), 120)
    assert record(roll_up)["inputs"]["text"] == "digest.north succeeded. digest.south succeeded. "
