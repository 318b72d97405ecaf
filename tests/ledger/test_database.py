import contextlib
import sqlite3
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from runner.ledger import runs
from runner.ledger.database import Database
from tests.support.rig import PLAIN

RUN = {"workflow": "w", "trigger": "schedule", "status": "queued", "schedule": "s"}
DUE = datetime(2028, 6, 1, 7, tzinfo=ZoneInfo("Asia/Kolkata"))


@pytest.fixture
def database(tmp_path):
    database = Database(sa.URL.create("sqlite", database=str(tmp_path / "odd ?%# name.db")))
    yield database
    database.close()


def test_a_slot_has_one_run_and_a_failed_transaction_stores_nothing(database):
    with pytest.raises(sa.exc.IntegrityError), database.write() as connection:
        runs.add(connection, due=DUE, **RUN)
        runs.add(connection, due=DUE.astimezone(ZoneInfo("UTC")), **RUN)
    with database.read() as connection:
        assert not runs.of_slot(connection, "s", DUE)


def test_times_and_broken_text_can_be_read_back(database):
    with database.write() as connection:
        row = runs.get(connection, runs.add(connection, due=DUE, answer="a\0\ud800", inputs={"é": "\ud800"}, **RUN))
    assert (row.due, row.answer, row.inputs) == (DUE, "a\ufffd\ufffd", {"é": "\ufffd"})


def test_only_the_latest_claim_may_write(database):
    with database.write() as connection:
        run_id = runs.add(connection, **RUN)
        first, second = runs.claim(connection, run_id), runs.claim(connection, run_id)
        runs.fence(connection, second)
        with pytest.raises(runs.Fenced):
            runs.fence(connection, first)


def test_a_damaged_ledger_is_named_and_left_alone(project):
    project.home.mkdir()
    (project.home / "ledger.db").write_bytes(b"not a database" * 100)
    project.cli("runs list", code=1)
    assert project.said() == (
        f"Error: The ledger at {project.home / 'ledger.db'} cannot be used: file is not a database.\n"
        "Restore it from a backup, or move it away to start an empty one.\n"
    )
    assert (project.home / "ledger.db").read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("line", ["runs list", "run w", "cost", "schedules trigger s", "doctor"])
def test_an_emptied_ledger_stops_each_command_and_keeps_its_journal(project, line):
    project.workflow(PLAIN)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h"})
    project.home.mkdir()
    (project.home / "ledger.db").touch()
    (project.home / "ledger.db-wal").write_text("The last transactions.")
    project.cli(line, code=1)
    assert f"The ledger at {project.home / 'ledger.db'} is empty (0 bytes)." in project.said()
    assert "Restore it from a backup. Or delete it to start afresh" in project.said()
    assert (project.home / "ledger.db").read_bytes() == b""
    assert (project.home / "ledger.db-wal").read_text() == "The last transactions."


def test_a_ledger_with_no_tables_is_refused(project):
    project.home.mkdir()
    with contextlib.closing(sqlite3.connect(project.home / "ledger.db")) as other:
        other.execute("PRAGMA journal_mode=WAL")
    project.cli("runs list", code=1)
    assert "has none of its tables" in project.said()


def test_a_ledger_that_was_deleted_starts_afresh_without_the_old_journal_or_a_killed_starts_draft(project):
    project.workflow(PLAIN)
    project.run()
    assert (project.home / "ledger.db-wal").stat().st_size
    (project.home / "ledger.db").unlink()
    (project.home / "ledger.db.new").touch(0o600)
    assert project.runs() == []
    assert (project.home / "ledger.db").stat().st_mode & 0o777 == 0o600
    assert not list(project.home.glob("ledger.db.new*"))
