from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from runner.ledger import runs
from runner.ledger.database import Database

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
