"""A SQLite file, or a script loaded into memory. Each query has a connection of its own.

It is opened read-only. `ATTACH`, `VACUUM INTO` and every pragma that does more than describe the database are refused.
"""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from runner.core.deadline import Deadline
from runner.core.files import read_prose
from runner.kinds.tool import Misuse, ToolError
from runner.sql.parameters import Params
from runner.sql.rows import MAX_VALUE_BYTES, READ_ONLY, TOO_LARGE, Rows, collect

MAX_SCRIPT_BYTES = 50_000_000
"""Limit: A `.sql` script that stands for a database may be up to {:size}. With a larger one, the node fails."""
_STEPS_BETWEEN_CHECKS = 10_000
# These only ever read. Full-text tables ask for the last two themselves.
_LOOKUPS = ("table_info", "table_xinfo", "table_list", "foreign_key_list", "index_list", "index_info")
_READINGS = ("data_version", "page_size")
_REFUSED = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_AUTH)
_OF_THE_FILE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_BUSY)
_TABLES = "SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1"


class Sqlite:
    dialect = "SQLite"

    def __init__(self, path: Path, deadline: Deadline, *, in_repo: bool) -> None:
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
            raise ToolError("The database file was not found.")
        self._image = _load(path, deadline) if path.suffix.lower() == ".sql" else None
        # Otherwise reading a file in WAL mode leaves two more files in the repo.
        at_rest = in_repo and not any(Path(f"{path.resolve()}{end}").exists() for end in ("-wal", "-journal"))
        self._uri = f"{path.resolve().as_uri()}?mode=ro{'&immutable=1' if at_rest else ''}"

    def query(self, sql: str, max_rows: int, deadline: Deadline, params: Params | None = None) -> Rows:
        # SQLite has no lists, and `json_each` reads this form.
        bound = {name: json.dumps(one) if isinstance(one, list) else one for name, one in (params or {}).items()}
        return deadline.call(lambda: self._query(sql, max_rows, deadline, bound))

    def tables(self, deadline: Deadline) -> list[str]:
        return [name for name, _ in self.query(_TABLES, 100_000, deadline).rows]

    def definitions(self, tables: Sequence[str], deadline: Deadline) -> list[str]:
        return [f"{sql};" for name, sql in self.query(_TABLES, 100_000, deadline).rows if name in tables]

    def _query(self, sql: str, max_rows: int, deadline: Deadline, params: Params) -> Rows:
        try:
            with _connect(self._uri if self._image is None else ":memory:", deadline) as connection:
                if self._image:
                    connection.deserialize(self._image)
                connection.execute("PRAGMA query_only = ON")
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
                connection.set_authorizer(_authorize)
                cursor = connection.execute(sql, params)
                if cursor.description is None:
                    raise Misuse(READ_ONLY)
                return collect([column[0] for column in cursor.description], cursor, max_rows)
        except (sqlite3.Error, ValueError, OverflowError) as error:
            deadline.check()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _OF_THE_FILE:
                raise ToolError(f"The database cannot be read: {error}.") from error
            if code == sqlite3.SQLITE_TOOBIG:
                raise Misuse(TOO_LARGE) from error
            raise Misuse(f"{str(error).rstrip('.')}.{f' {READ_ONLY}' if code in _REFUSED else ''}") from error


@contextlib.contextmanager
def _connect(uri: str, deadline: Deadline) -> Iterator[sqlite3.Connection]:
    with contextlib.closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as connection:
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # VACUUM INTO attaches its target too
        connection.set_progress_handler(
            lambda: deadline.cancelled.is_set() or not deadline.remaining, _STEPS_BETWEEN_CHECKS
        )
        yield connection


def _authorize(action: int, name: str | None, argument: str | None, *_: object) -> int:
    """`query_only` refuses the writes. This refuses what could switch it off, or reach another file."""
    if action == sqlite3.SQLITE_PRAGMA:
        allowed = str(name).lower() in _LOOKUPS or (name in _READINGS and argument is None)
    else:
        allowed = action != sqlite3.SQLITE_ATTACH
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _load(script: Path, deadline: Deadline) -> bytes:
    """The database that the script builds."""
    try:
        if script.stat().st_size > MAX_SCRIPT_BYTES:
            raise ToolError(f"{script.name} is larger than {MAX_SCRIPT_BYTES / 1e6:g} MB. Use a SQLite file.")
        with _connect(":memory:", deadline) as connection:
            connection.executescript(read_prose(script))
            connection.commit()
            return connection.serialize() if connection.execute("PRAGMA page_count").fetchone()[0] else b""
    except (sqlite3.Error, ValueError, OSError) as error:
        deadline.check()
        raise ToolError(f"{script.name} does not load into SQLite: {error}.") from error
