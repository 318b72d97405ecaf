"""What release 1 stored opens whole, and goes on. Nothing in `1/` may be changed to make these pass."""

import json
import os

import pytest

from runner.ledger.state import State
from tests.formats import frozen
from tests.support.project import called, until
from tests.support.schema import differences
from tests.support.web import serve

FOLDER = frozen.FORMATS / "1"
RECORDS = frozen.records(FOLDER)


def stored(workflow, schedule=None):
    (found,) = (record for record in RECORDS if (record["workflow"], record["schedule"]) == (workflow, schedule))
    return found


@pytest.fixture
def repo(project):
    return frozen.check_out(project, FOLDER)


@pytest.fixture
def team(repo, model, either_database):
    return frozen.restore(repo, FOLDER)


def test_the_repo_lints_passes_its_tests_and_keeps_its_slots_and_ceilings(repo, model):
    assert repo.cli("lint --strict --json") == []
    assert [workflow["passed"] for workflow in repo.cli("test --json")["workflows"]] == [True]
    assert repo.cli("eval notes --json")["accuracy"] == 1
    assert repo.cli("schedules next brief --after 2030-06-01 --count 1 --json") == ["2031-01-01T06:00:00Z"]
    plan = repo.cli("plan --base HEAD --format json")["workflows"]
    calls = {"announce": 3, "brief": 5, "notes": 1, "report": 2, "sign-off": 3}
    assert {name: entry["max_calls"] for name, entry in plan.items()} == calls


def test_the_ledger_opens_whole_with_todays_tables(team):
    assert frozen.holds(team.runs(), RECORDS) == RECORDS
    spent = sum(row["cost_usd"] for row in team.cli("cost --json"))
    assert spent == pytest.approx(sum(record["cost_usd"] for record in RECORDS)) and spent > 0
    assert [row["name"] for row in team.cli("schedules list --json") if row["paused"]] == ["resting"]
    with State(team.root).database.read() as connection:
        assert differences(connection, other_tables=True) == []


@pytest.mark.parametrize(("schedule", "draft"), [(None, "The second draft."), ("announce", "The first draft.")])
def test_a_waiting_run_goes_on_with_its_own_files_and_pays_for_nothing_again(team, model, schedule, draft):
    team.edit("workflows/announce.yaml", "done: {type: output}", "done: {type: output, text: Changed.}")
    team.commit()
    record = team.cli("approve --json", stored("announce", schedule)["id"])
    assert record["answer"] == f"### heading\n\nTHE PIER CLOSES.\n\n### notice\n\n{draft}"
    assert [delivery["status"] for delivery in record["deliveries"]] == (["sent"] if schedule else [])
    assert model.prompts == []


def test_a_waiting_loop_keeps_its_last_draft_and_its_count(team, model):
    run = stored("announce")["id"]
    assert team.cli("reject --note Warmer. --json", run, code=3)["waiting"][0]["candidate"] == "A reply."
    (prompt,) = model.prompts
    assert "The second draft." in prompt and "Warmer." in prompt
    assert team.cli("reject --json", run, code=1)["error"]["kind"] == "exhausted"


def test_memory_and_a_threads_history_are_recalled(team, model):
    team.cli("run notes When? --thread other")
    team.cli("run notes When? --thread team")
    assert ["The ferry leaves at six." in prompt for prompt in model.prompts] == [True, True]
    assert ["Noted." in prompt for prompt in model.prompts] == [False, True]


def test_seen_items_do_not_come_again_and_their_stories_have_a_trend(team):
    with serve({"*": ""}) as site:
        os.environ["HOOK_URL"] = site.url
        assert team.cli("schedules trigger brief --json")["status"] == "empty"
        retold = "<item><title>Ferry times change</title><link>https://example.org/other</link></item>"
        team.edit(
            "workflows/brief/feed.xml", "</channel>", f"{retold}<item><title>Tram is late</title></item></channel>"
        )
        stories = team.cli("schedules trigger brief --json")["outputs"]["best"]
    assert {story["title"]: story["trend"] for story in stories} == {
        "Tram is late": "new",
        "Ferry times change": "steady",
    }


def test_a_failed_run_is_retried_from_where_it_failed(team, model):
    record = team.cli("runs retry --json", stored("report")["id"])
    assert (record["status"], record["attempt"], called(record)) == ("succeeded", 2, ["research", "write"])
    assert ["What research found." in prompt for prompt in model.prompts] == [True]


def test_a_daemon_finishes_the_run_that_was_killed_and_sends_what_was_pending(team, model):
    killed, brief = stored("report", "report"), stored("brief", "brief")
    assert (killed["status"], brief["deliveries"][1]["status"]) == ("running", "pending")
    with serve({"*": ""}) as site:
        os.environ["HOOK_URL"] = site.url
        daemon = team.start("daemon")
        until(lambda: {killed["id"], brief["id"]} <= {event["run"] for event in daemon.events("delivery.sent")}, 120)
    assert [json.loads(request.body)["answer"] for request in site.requests] == [brief["answer"]]
    assert (team.home / "out/report.md").read_text().strip() == "A reply."
    assert ["What research found." in prompt for prompt in model.prompts] == [True]
