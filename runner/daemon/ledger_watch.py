"""Notices when the ledger's file is deleted, emptied or replaced. SQLite would carry on with the one it has open."""

import contextlib
import os
import secrets
import sqlite3
import threading

from runner.core.errors import CronographError
from runner.ledger.database import LedgerLost
from runner.ledger.state import State

_USER_VERSION = (4, 60)  # its length and place in a SQLite file


class LedgerWatch:
    """From then on every transaction fails. The daemon stays up, as a restart might begin on an empty ledger."""

    def __init__(self, state: State) -> None:
        self._state, self._database, self._path = state, state.database, state.ledger_file
        self._lost: tuple[str, str] | None = None
        self._lock = threading.Lock()
        # A connection of its own can still read the file once that has no name.
        self._held = sqlite3.connect(self._path, check_same_thread=False)
        self._held.execute("SELECT 1 FROM sqlite_master").fetchall()
        self._file = os.open(self._path, os.O_RDONLY)  # never closed, as that would drop SQLite's locks on it
        self._stamps = [self._stamp_in_file()]
        """The one last seen in the file, then those that are still in the journal."""
        self._checkpointed = False
        self._database.check = self._check

    def stamp(self) -> None:
        """Marks the ledger anew, so that an older copy that is written over it can be told from it."""
        stamp = secrets.randbits(31)
        with self._database.write(sync=False) as connection:
            self._stamps.append(stamp)
            connection.exec_driver_sql(f"PRAGMA user_version = {stamp}")
        if not self._checkpointed:
            with self._lock:
                self._held.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                self._checkpointed = self._stamp_in_file() == stamp

    def _stamp_in_file(self) -> int:
        return int.from_bytes(os.pread(self._file, *_USER_VERSION))

    def _check(self) -> None:
        with self._lock:
            if not self._lost and (fate := self._fate()):
                source = self._rescue() if fate in ("deleted or moved", "replaced") else "a backup"
                self._lost = (
                    f"The ledger at {self._path} was {fate} while the daemon ran. Nothing runs until it is restarted.",
                    f"Stop the daemon, delete {self._path.name}-wal and {self._path.name}-shm, put {source} in the "
                    "ledger's place, and start it. With no ledger it starts afresh, and sends old stories again.",
                )
        if self._lost:
            raise LedgerLost(*self._lost)

    def _fate(self) -> str | None:
        try:
            there = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return "deleted or moved"
        if not os.path.samestat(there, os.fstat(self._file)):
            return "replaced" if there.st_size else "deleted or moved"  # a new connection leaves an empty file
        if not there.st_size:
            return "emptied"
        if (stamp := self._stamp_in_file()) not in self._stamps:
            return "overwritten"
        del self._stamps[: self._stamps.index(stamp)]
        return None

    def _rescue(self) -> str:
        """This process may hold the only copy. Gives what to restore the ledger from."""
        copy = self._path.with_name(f"rescued-{secrets.token_hex(4)}.db")
        try:
            self._state.prepare()
            copy.touch(0o600)
            with contextlib.closing(sqlite3.connect(copy)) as target:
                self._held.backup(target)
        except (OSError, sqlite3.Error, CronographError):
            with contextlib.suppress(OSError):
                copy.unlink()
            return "a backup"
        return f"{copy.name} (a copy of all that it held, saved beside it)"
