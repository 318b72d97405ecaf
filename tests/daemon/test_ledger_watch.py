import contextlib
import shutil
import sqlite3

import pytest

from runner.daemon import fault_reporter
from runner.daemon.ledger_watch import LedgerWatch
from runner.ledger import runs, sqlite_file, tables
from runner.ledger.database import LedgerLost
from runner.ledger.state import State
from tests.support.project import until
from tests.support.web import Reply

FATES = {
    "deleted": ("deleted or moved", lambda ledger, other: ledger.unlink()),
    "folder deleted": ("deleted or moved", lambda ledger, other: shutil.rmtree(ledger.parent)),
    "replaced": ("replaced", lambda ledger, other: other.replace(ledger)),
    "emptied": ("emptied", lambda ledger, other: ledger.write_bytes(b"")),
    "overwritten": ("overwritten", lambda ledger, other: shutil.copyfile(other, ledger)),
}


def add_run(database):
    with database.write() as connection:
        return runs.add(connection, workflow="w", trigger="manual", status="succeeded")


@pytest.mark.parametrize("fate", FATES)
def test_nothing_more_is_stored_once_the_file_is_not_the_ledger(project, tmp_path, fate):
    state, (said, strike) = State(project.root), FATES[fate]
    sqlite_file.open_file(other := tmp_path / "other.db").close()
    LedgerWatch(state).stamp()
    run = add_run(state.database)
    strike(state.ledger_file, other)
    for _ in range(2):
        with pytest.raises(LedgerLost, match=f"was {said} while the daemon ran") as raised:
            add_run(state.database)
    if said in ("emptied", "overwritten"):
        assert "put a backup in" in raised.value.hint
    else:
        (copy,) = project.home.glob("rescued-*.db")
        assert f"put {copy.name}" in raised.value.hint
        copy.replace(state.ledger_file.with_name("kept.db"))
        with contextlib.closing(sqlite3.connect(project.home / "kept.db")) as kept:
            assert kept.execute("SELECT id FROM runs").fetchall() == [(run,)]


def test_a_backup_a_checkpoint_and_a_vacuum_are_no_loss_but_restoring_an_old_backup_is(project, tmp_path):
    state = State(project.root)
    watch = LedgerWatch(state)
    with contextlib.closing(sqlite3.connect(state.ledger_file, isolation_level=None)) as other:
        for statement in (f"VACUUM INTO '{tmp_path}/backup.db'", "VACUUM", *["PRAGMA wal_checkpoint(TRUNCATE)"] * 2):
            watch.stamp()
            other.execute(statement)
            add_run(state.database)
    shutil.copyfile(tmp_path / "backup.db", state.ledger_file)
    with pytest.raises(LedgerLost, match="overwritten"):
        add_run(state.database)


def test_a_ledger_whose_rows_are_deleted_alerts_though_another_trouble_just_has(rig):
    rig.deploy()
    rig.reporter.report("write", OSError("No room."))
    until(lambda: rig.received("/alert"))
    with rig.state.database.write() as connection:
        connection.execute(tables.deployment.delete())
    with rig.reporter.reported("admit slots"):
        rig.current.refresh()
    assert until(lambda: rig.received("/alert")[1:])[0]["title"] == "The daemon has lost its ledger"


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_the_alert_is_sent_again_with_no_ledger_to_keep_it(rig, monkeypatch):
    monkeypatch.setattr(fault_reporter, "_RESEND_SECONDS", 0)
    rig.site.routes["/alert"] = [Reply(status=503), Reply(status=503), ""]
    rig.deploy()
    LedgerWatch(rig.state)
    rig.state.ledger_file.unlink()
    with rig.reporter.reported("admit slots"):
        rig.current.refresh()
    until(lambda: rig.events("alert.sent"))
    assert [alert["title"] for alert in rig.received("/alert")] == ["The daemon has lost its ledger"] * 3
