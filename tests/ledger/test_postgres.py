import os
import subprocess
import sys

import pytest

from runner.ledger import postgres
from runner.ledger.state import State
from tests.support.postgres import PASSWORD, execute
from tests.support.schema import differences
from tests.support.web import refusing_url

OPEN_TOGETHER = """
import os, sys
import alembic.command, psycopg
from runner.ledger import postgres, runs
from runner.ledger.database import Database

gate, release = os.pipe()
for _ in range(8):
    if not os.fork():
        os.close(release)
        os.read(gate, 1)
        with Database(postgres.parse_url(sys.argv[1])).write() as connection:
            runs.add(connection, workflow="w", trigger="manual", status="queued")
        os._exit(0)
os.close(release)
sys.exit(any([os.wait()[1] for _ in range(8)]))
"""


def refusal(project, url, code):
    os.environ["CRONOGRAPH_DATABASE_URL"] = url
    project.cli("runs list", code=code)
    assert project.said().count("Error:") == 1
    assert not any(secret in project.said() for secret in ("hunter", PASSWORD))
    return project.said()


def test_processes_that_start_together_migrate_once_to_todays_tables(project, postgres_url):
    done = subprocess.run([sys.executable, "-c", OPEN_TOGETHER, postgres_url], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert execute(postgres_url, "SELECT count(*) FROM runs") == [(8,)]
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url.replace("postgresql:", "postgres:")
    with State(project.root).database.read() as connection:
        assert differences(connection) == []


def test_a_newer_schema_is_refused(project, postgres_url):
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    project.runs()
    execute(postgres_url, "UPDATE cronograph_version SET version_num = '9999'")
    assert "A newer Cronograph wrote it" in refusal(project, postgres_url, code=1)


def test_what_the_server_refuses_is_explained_without_the_password(project, postgres_url):
    assert "Check the user and password" in refusal(project, postgres_url.replace(PASSWORD, "hunter2"), code=1)
    assert "The database must exist" in refusal(project, f"{postgres_url}_absent", code=1)
    user = postgres_url.rpartition("/")[2]
    execute(postgres_url, f"CREATE USER {user} PASSWORD 'hunter2'; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "create tables" in refusal(project, postgres_url.replace(f"postgres:{PASSWORD}", f"{user}:hunter2"), code=1)
    with refusing_url() as nowhere:
        assert "the server is running" in refusal(project, f"postgresql://u:hunter2@{nowhere[7:]}/d", code=1)


@pytest.mark.parametrize(
    "url",
    [
        "host=127.0.0.1 password=hunter2",
        "mysql://u:hunter2@127.0.0.1/d",
        "postgresql://u:at@hunter2@127.0.0.1/d",
        "postgresql://u:hunter2/d",
    ],
)
def test_a_url_that_is_wrong_is_never_quoted(project, url):
    assert "postgresql://USER:PASSWORD@HOST/DATABASE" in refusal(project, url, code=2)


def test_a_missing_extra_is_named(project, monkeypatch):
    monkeypatch.setattr(postgres, "find_spec", lambda name: None)
    assert "psycopg[binary]" in refusal(project, "postgresql://u:hunter2@127.0.0.1/d", code=2)
