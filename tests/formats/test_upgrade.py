"""An upgrade of format 1's ledger is all or nothing, whatever happens to its process."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa

from runner.ledger import migrate
from runner.ledger.state import State
from tests.formats import frozen
from tests.support.project import until
from tests.support.schema import contents, differences
from tests.support.web import serve

pytestmark = pytest.mark.long
FOLDER = frozen.FORMATS / "1"
RECORDS = frozen.records(FOLDER)
KILLED = [-signal.SIGKILL]


@pytest.fixture
def team(project, either_database):
    return frozen.restore(frozen.check_out(project, FOLDER), FOLDER)


@pytest.fixture
def upgrade(team):
    command = [sys.executable, "-P", Path(__file__).with_name("upgrader.py")]
    with subprocess.Popen(command, cwd=team.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def upgrade(how):
            print(how, file=process.stdin, flush=True)
            return [int(code) for code in process.stdout.readline().split()]

        yield upgrade


def held(team):
    """Read without Cronograph, which would migrate it."""
    url = os.environ.get("CRONOGRAPH_DATABASE_URL", "").replace(":", "+psycopg:", 1)
    return contents(sa.create_engine(url or f"sqlite:///{team.home}/ledger.db", poolclass=sa.NullPool))


def assert_whole(team, old):
    assert frozen.holds(team.runs(), RECORDS) == RECORDS
    with State(team.root).database.read() as connection:
        assert differences(connection, other_tables=True) == []
    new = held(team)
    for table in ("approvals", "outbox", "seen", "memory", "steps", "checkpoints"):
        assert len(new[table].rows) == len(old[table].rows) > 0
    assert len(new["search_terms"].rows) == sum(bool(record["answer"]) for record in RECORDS)
    assert [run["workflow"] for run in team.cli("runs search library --json")] == ["brief"]


def assert_all_goes_on(team, model):
    waiting = team.runs("waiting")[-1]["id"]
    assert team.cli("approve --json", waiting)["answer"].endswith("The second draft.")
    assert model.prompts == []
    team.cli("run notes When? --thread other")
    assert "The ferry leaves at six." in model.prompts[0]
    (brief,) = (record for record in RECORDS if record["workflow"] == "brief")
    with serve({"*": ""}) as site:
        os.environ["HOOK_URL"] = site.url
        daemon = team.start("daemon")
        until(lambda: brief["id"] in (event["run"] for event in daemon.events("delivery.sent")), 120)
        assert team.cli("schedules trigger brief --json")["status"] == "empty"
    assert [json.loads(request.body)["answer"] for request in site.requests] == [brief["answer"]]


def test_a_kill_in_any_migration_leaves_the_old_ledger_for_the_next_command_to_upgrade(team, upgrade, model):
    old = held(team)
    revisions = (f"SET version_num='{number:04}'" for number in range(2, int(migrate.HEAD) + 1))
    midway = ("ALTER TABLE", "CREATE TABLE spend_totals", "INSERT INTO search_terms")
    for statement in (*revisions, *midway):
        assert upgrade(statement) == KILLED, statement
        assert held(team) == old, statement
    assert upgrade("ORDER BY runs.created DESC") == KILLED  # the next command's own query, after its commit
    assert held(team)[migrate.VERSION_TABLE].rows == [repr((migrate.HEAD,))]
    assert_whole(team, old)
    assert_all_goes_on(team, model)


def test_two_processes_can_upgrade_at_once(team, upgrade):
    old = held(team)
    assert upgrade("together") == [0, 0]
    assert_whole(team, old)
