"""The ledger's SQLite file. Starting afresh would send old stories again, so it never happens by accident."""

import contextlib
import sqlite3
from pathlib import Path

import sqlalchemy as sa

from runner.content.values import plural
from runner.core.disk import full_disk_hint
from runner.ledger.database import Database, LedgerError, LedgerLost
from runner.ledger.migrate import VERSION_TABLE


def open_file(path: Path) -> Database:
    try:
        if not path.exists():
            _create(path.resolve())
        fault = _what_is_gone(path)
    except OSError as error:
        hint = full_disk_hint(path, error) or "Set CRONOGRAPH_HOME to a folder that you can write to."
        raise LedgerError(f"The ledger at {path} cannot be used: {error.strerror}.", hint) from error
    if fault:
        raise LedgerLost(
            f"The ledger at {path} {fault}. A full disk, a failed copy or another program may have emptied it.",
            "Restore it from a backup. Or delete it to start afresh, which sends old stories again.",
        )
    return _open(path)


def _what_is_gone(path: Path) -> str | None:
    if (size := path.stat().st_size) < 2:  # SQLite would take it for new, and delete its journal
        return f"is empty ({plural(size, 'byte')})"
    # Any other damage is named when it is opened.
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(path)) as ledger:
        if not ledger.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [VERSION_TABLE]).fetchall():
            return "has none of its tables"
    return None


def _create(path: Path) -> None:
    """It gets its name only once it has its tables, so a file without them is never a new ledger."""
    import filelock

    with filelock.FileLock(f"{path}.lock"):
        if path.exists():  # another process was first
            return
        draft = Path(f"{path}.new")
        draft.touch(0o600)
        _open(draft).close()
        with contextlib.closing(sqlite3.connect(draft)) as ledger:
            try:  # closing moves the tables from the journal to the file too, but does not say if it could not
                ledger.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            except sqlite3.Error as error:
                raise LedgerError(
                    f"The ledger at {path} cannot be made: {error}.", full_disk_hint(path, error)
                ) from error
        for ending in ("-wal", "-shm"):  # an earlier ledger's journal would be played into this one
            Path(f"{path}{ending}").unlink(missing_ok=True)
        draft.replace(path)


def _open(path: Path) -> Database:
    return Database(sa.URL.create("sqlite", database=str(path)))
