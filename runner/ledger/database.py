"""Connections and transactions."""

import contextlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import sqlalchemy as sa

from runner.core.deadline import Stopwatch
from runner.core.disk import full_disk_hint
from runner.core.errors import CronographError
from runner.ledger import postgres
from runner.ledger.migrate import migrate
from runner.security.secrets import redact_error

T = TypeVar("T")
_BUSY_SECONDS = 10
# Reads then mostly share one connection, and so one cache of pages.
_SQLITE_POOL: dict[str, Any] = {"max_overflow": -1, "pool_use_lifo": True}
_MISTAKES = (sa.exc.IntegrityError, sa.exc.ProgrammingError, sqlite3.IntegrityError, sqlite3.ProgrammingError)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class LedgerError(CronographError):
    """The database cannot be used just now. Nothing in the failed transaction was stored."""


class LedgerLost(LedgerError):
    """What it held is gone, and trying again will not bring it back."""


class Database:
    patience: float = 30
    """How many seconds `insist` keeps trying."""

    def __init__(self, url: sa.URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.place = url.database if self.is_sqlite else postgres.place_of(url)
        self.engine = sa.create_engine(url, hide_parameters=True, **_SQLITE_POOL if self.is_sqlite else postgres.POOL)
        # SQLite's own wait for a lock sleeps in steps, so threads of one process queue here instead.
        self._writing = threading.Lock()
        self._writer: sa.Connection | None = None
        self.check: Callable[[], None] = lambda: None
        """Called before each transaction, which it may refuse by raising."""
        self.on_wait: Callable[[LedgerError], None] = lambda _: None
        """Called each time that `insist` has failed and will try again."""
        # As on SQLite, a read of several tables sees them all at one moment.
        self._reader = (
            self.engine if self.is_sqlite else self.engine.execution_options(isolation_level="REPEATABLE READ")
        )
        sa.event.listen(self.engine, "connect", _configure_sqlite if self.is_sqlite else postgres.configure)
        migrate(self)

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self._reader.begin() as connection:
            if self.is_sqlite:
                driver_of(connection).execute("BEGIN")
            yield connection

    @contextlib.contextmanager
    def write(self, *, sync: bool = True) -> Iterator[sa.Connection]:
        """With `sync` off, a power cut may lose the last writes, though a crash does not."""
        with self._explained(), self._sqlite_write(sync) if self.is_sqlite else self.engine.begin() as connection:
            yield connection

    @contextlib.contextmanager
    def _sqlite_write(self, sync: bool) -> Iterator[sa.Connection]:
        """Always on one connection, which then still has its pages in memory. After a failure it gets a new one."""
        with self._writing:
            connection, self._writer = self._writer or self.engine.connect(), None
            try:
                with connection.begin():
                    if connection.info.get("sync") != sync:
                        driver_of(connection).execute(f"PRAGMA synchronous={'FULL' if sync else 'NORMAL'}")
                        connection.info["sync"] = sync
                    driver_of(connection).execute("BEGIN IMMEDIATE")
                    yield connection
            except BaseException:
                connection.close()
                raise
            self._writer = connection

    def insist(self, work: Callable[[sa.Connection], T], *, sync: bool = True, pausing: Stopwatch | None = None) -> T:
        """For what records something that cannot be undone, such as a paid call. `work` must be safe to repeat."""
        give_up = time.monotonic() + self.patience
        with contextlib.ExitStack() as waiting:
            while True:
                try:
                    with self.write(sync=sync) as connection:
                        return work(connection)
                except LedgerError as error:
                    if time.monotonic() > give_up:
                        raise
                    if pausing:
                        waiting.enter_context(pausing.paused())
                        pausing = None
                    self.on_wait(error)
                    time.sleep(0.5)

    def close(self) -> None:
        if writer := self._writer:
            self._writer = None
            writer.close()
        self.engine.dispose()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        self.check()
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            reason = redact_error(" ".join(str(cause).split("\nLINE ")[0].split())).rstrip(".")
            hint = "" if self.is_sqlite else postgres.hint_for(reason)
            if isinstance(error, _MISTAKES) and not hint:
                raise  # our mistake, not the database's trouble
            if getattr(cause, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                hint = "Restore it from a backup, or move it away to start an empty one."
            elif self.is_sqlite:
                hint = full_disk_hint(str(self.place), reason)
            raise LedgerError(f"The ledger at {self.place} cannot be used: {reason}.", hint) from error


def lock(connection: sa.Connection, name: str) -> None:
    """Until the transaction ends, no other takes this lock. A SQLite writer excludes all others already."""
    if connection.dialect.name != "sqlite":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(f"cronograph:{name}".encode()))))


@contextlib.contextmanager
def by_index(connection: sa.Connection) -> Iterator[None]:
    """For a query with a limit. PostgreSQL may bet on meeting enough rows early in the table, and then read it all."""
    if connection.dialect.name == "sqlite":
        yield
        return
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
    yield
    connection.exec_driver_sql("SET LOCAL enable_seqscan TO DEFAULT")


def driver_of(connection: sa.Connection) -> Any:
    return connection.connection.driver_connection


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # we say when transactions begin
    connection.execute(f"PRAGMA busy_timeout={_BUSY_SECONDS * 1000}")
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:  # the first switch to WAL does not wait for a busy file
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.02)
