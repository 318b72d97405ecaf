import contextlib
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.script import ScriptDirectory

from runner.ledger import migrate, tables
from runner.ledger.database import Database
from runner.ledger.state import State
from tests.support.schema import contents, differences

OPEN_WHEN_TOLD = """
import os, pathlib, sys
import alembic.command
from runner.ledger import runs, sqlite_file

gate, release = os.pipe()
for _ in range(12):
    if not os.fork():
        os.close(release)
        os.read(gate, 1)
        with sqlite_file.open_file(pathlib.Path(sys.argv[1])).write() as connection:
            runs.add(connection, workflow="w", trigger="manual", status="queued")
        os._exit(0)
os.close(release)
sys.exit(any([os.wait()[1] for _ in range(12)]))
"""


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_todays_tables(tmp_path):
    assert ScriptDirectory(Path(migrate.__file__).with_name("migrations")).get_heads() == [migrate.HEAD]
    with Database(sa.URL.create("sqlite", database=str(tmp_path / "a.db"))).read() as connection:
        assert differences(connection) == []
        for name, table in tables.metadata.tables.items():  # which Alembic does not compare
            keys = sa.inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert keys == table.primary_key.columns.keys()


def test_no_migration_uses_code_that_a_later_release_may_change():
    versions = sorted(Path(migrate.__file__).with_name("migrations").glob("versions/*.py"))
    assert len(versions) == int(migrate.HEAD)
    assert [path.name for path in versions if re.search(r"(from|import) runner\b", path.read_text())] == []


@pytest.mark.long
def test_many_processes_can_start_on_a_new_ledger_at_once(tmp_path):
    done = subprocess.run([sys.executable, "-c", OPEN_WHEN_TOLD, tmp_path / "a.db"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert sql(tmp_path / "a.db", "SELECT count(*) FROM runs") == [(12,)]


@pytest.mark.parametrize("command", ["runs list", "run w", pytest.param("daemon", marks=pytest.mark.long)])
def test_a_newer_schema_is_refused_and_left_alone(project, either_database, command):
    project.workflow("{nodes: {q: {type: input}, out: {type: output}}, edges: [q -> out]}")
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d"})
    project.commit()
    database = State(project.root).database
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE cronograph_version SET version_num = '9999'")
    before = contents(database.engine)
    if command == "daemon":
        daemon = project.start(command)
        assert daemon.wait(120) == 1
        said = daemon.log()
    else:
        project.cli(command, code=1)
        said = project.said()
    assert f"has schema 9999, and this release only knows up to {migrate.HEAD}." in said
    assert "A newer Cronograph wrote it. Upgrade this one." in said
    assert contents(database.engine) == before
