"""Mounting a disk to fill needs rights that a test may lack, so each writer is refused in the system's own words.

`benchmarks/full_disk.py` fills a real one.
"""

import errno
import os
import shutil
import sqlite3
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from runner.core.disk import DiskFull, full_disk_hint
from runner.core.errors import CronographError
from runner.engine import execution
from runner.ledger import sqlite_file
from runner.ledger.database import Database, LedgerError, driver_of
from runner.ledger.state import State
from tests.support.project import until
from tests.support.rig import PLAIN

NO_SPACE = os.strerror(errno.ENOSPC)
CREATE_LEDGER = sqlite_file._create


@pytest.fixture
def either_database():
    """The disk is the daemon's own, so SQLite is enough."""


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, NO_SPACE)


def is_full(path):
    return f"The disk that holds {path} is full. Free some space on it."


def disk(**counts):
    usual = {"f_frsize": 4096, "f_blocks": 10**6, "f_bavail": 10**5, "f_files": 1000, "f_favail": 500, "f_flag": 0}
    return lambda _: SimpleNamespace(**usual | counts)


@pytest.mark.parametrize(
    ("counts", "said", "full"),
    [
        ({}, "disk I/O error", False),
        ({}, os.strerror(errno.EDQUOT), True),
        ({"f_bavail": 10}, "disk I/O error", True),
        ({"f_favail": 0}, "", True),
        ({"f_bavail": 0, "f_flag": os.ST_RDONLY}, "", False),
        ({"f_blocks": 0, "f_bavail": 0, "f_files": 0, "f_favail": 0}, "", False),
    ],
)
def test_a_disk_is_blamed_only_if_it_has_no_room_or_the_error_says_so(monkeypatch, counts, said, full):
    monkeypatch.setattr(os, "statvfs", disk(**counts))
    assert full_disk_hint("/data", said) == (is_full("/data") if full else "")


@pytest.fixture
def good(rig, project):
    rig.schedule()
    project.write("workflows/w.tests.yaml", [{"name": "answers", "expect": {"answer": "The brief."}}])
    commit = project.commit()
    rig.start(url=project.root, ref="main")
    return commit


@pytest.mark.parametrize("writer", ["fetch", "checkout-index", "the copy for the tests"])
def test_a_commit_that_found_no_room_is_not_rejected_and_is_applied_later(rig, good, writer, tmp_path, monkeypatch):
    commit, git = rig.project.commit(), tmp_path / "git"
    refuse = f'case " $* " in *" {writer} "*) echo "fatal: write error: {NO_SPACE}" >&2; exit 128;; esac'
    git.write_text(f'#!/bin/sh\n{refuse}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    with monkeypatch.context() as patch, pytest.raises(DiskFull, match="Free some space"):
        patch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        patch.setattr(shutil, "copytree", no_space)
        rig.follower.poll()
    assert rig.current.live.pin.commit == good
    rig.follower.poll()
    assert (rig.current.live.pin.commit, rig.alerts()) == (commit, [])


def test_failing_tests_are_judged_only_with_room_whatever_they_quote(rig, good, monkeypatch):
    rig.project.edit("workflows/w.yaml", "The brief.", NO_SPACE)
    commit = rig.project.commit()
    with monkeypatch.context() as patch, pytest.raises(DiskFull):
        patch.setattr(os, "statvfs", disk(f_bavail=0))
        rig.follower.poll()
    rig.follower.poll()
    assert rig.alerts() == [("commit", f"The commit {commit} was rejected")]
    assert NO_SPACE in str(rig.follower.problem)


def test_a_run_that_found_no_room_is_carried_on_and_alerts_though_a_lesser_fault_just_has(rig, monkeypatch):
    rig.schedule()
    rig.deploy()
    rig.reporter.report("tidy up", CronographError("Something else."))
    tries = iter([no_space, execution.execute])
    monkeypatch.setattr(execution, "execute", lambda *given: next(tries)(*given))
    monkeypatch.setattr("runner.daemon.worker._RETRY_SECONDS", 0)
    rig.reach("01:00")
    assert rig.slots() == ["01:00 succeeded"]
    until(lambda: len(rig.received("/alert")) == 2)
    said = {alert["title"]: alert["message"] for alert in rig.received("/alert")}
    assert is_full("the file") in said["The daemon cannot carry a run on"]


def test_a_file_target_names_the_disk_and_is_written_later(rig, project, monkeypatch):
    rig.schedule(deliver=[{"file": "brief.md"}])
    rig.deploy()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        rig.reach("01:00")
    assert is_full(rig.state.out) in rig.events("delivery.pending")[0]["error"]
    assert list(rig.state.out.iterdir()) == []
    rig.reach("01:05")
    assert (rig.state.out / "brief.md").read_text() == "The brief.\n"


def test_a_command_names_the_disk_and_its_run_and_how_to_go_on(project, monkeypatch):
    def allow_little_growth(connection):
        pages = driver_of(connection).execute("PRAGMA page_count").fetchone()[0]
        driver_of(connection).execute(f"PRAGMA max_page_count = {pages + 5}")

    project.workflow(PLAIN.replace("The brief.", "\"{{ 'word ' * 10000 }}\""))
    monkeypatch.setattr(Database, "patience", 0)
    sa.event.listen(sa.Engine, "begin", allow_little_growth)
    try:
        project.cli("run w Hello", code=1)
    finally:
        sa.event.remove(sa.Engine, "begin", allow_little_growth)
    said, (run,) = project.said(), project.runs()
    assert is_full(project.home / "ledger.db") in said
    assert f"`cronograph runs retry {run['id']}` carries it on" in said


def test_any_other_file_that_a_command_cannot_write_names_the_disk(project, monkeypatch):
    project.workflow(PLAIN)
    monkeypatch.setattr(execution, "execute", no_space)
    project.cli("run w Hello", code=1)
    assert is_full("the file") in project.said()


def test_a_new_state_folder_is_made_whole_or_not_at_all(project, monkeypatch):
    class NoRoomToCheckpoint(sqlite3.Connection):
        def execute(self, statement):
            raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch, pytest.raises(CronographError, match=is_full(project.home)):
        patch.setattr(os, "fsync", no_space)
        State(project.root).database  # noqa: B018 - opens it
    assert list(project.home.iterdir()) == []

    monkeypatch.setattr(sqlite_file, "_create", CREATE_LEDGER)
    with monkeypatch.context() as patch, pytest.raises(LedgerError, match=is_full(project.home / "ledger.db")):
        patch.setattr(sqlite3, "connect", lambda path: NoRoomToCheckpoint(path))
        State(project.root).database  # noqa: B018 - opens it
    assert not (project.home / "ledger.db").exists()
    assert (project.runs(), (project.home / ".gitignore").read_text()) == ([], "*\n")
