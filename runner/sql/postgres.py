"""A PostgreSQL server. Each query has a connection of its own, and a read-only transaction that is never committed.

The query runs as a cursor, which rules out several statements, `SET`, `COMMIT`, `COPY`, `DO` and `EXPLAIN`.

A rollback does not undo all that a function can do, so the role should have only `SELECT`. A superuser can still read
and write the server's files, end other sessions, and write through `dblink`. Any role can end its own other sessions
and take advisory locks.
"""

import contextlib
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import TextLoader

from runner.content.values import shorten
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.tool import Misuse, ToolError
from runner.net.hosts import host_allowed
from runner.security.secrets import redact_error
from runner.sql.parameters import Params, respell
from runner.sql.rows import MAX_CHARACTERS, MAX_VALUE_BYTES, READ_ONLY, TOO_LARGE, Rows, collect
from runner.sql.sequences import Connection, at_risk, declare_guarded

_CONNECT_SECONDS = 10
_LONGEST_ERROR = 2000
_LONGEST_STATEMENT_SECONDS = 2_000_000
# Python has no value for some of these, such as the date `infinity`.
_AS_TEXT = ("date", "time", "timetz", "timestamp", "timestamptz", "interval")
_REFUSED = (psycopg.errors.SyntaxError, psycopg.errors.ReadOnlySqlTransaction, psycopg.errors.FeatureNotSupported)
# libpq's own messages quote the URL, or what it took for a part of it.
_REFUSALS = {
    "password": "The server refused the user name or password.",
    "pg_hba.conf": "The server does not let this user connect from here.",
    "does not exist": "The server has no such database or user.",
    "permission denied for": "This user may not connect to the database.",
}
_RELATIONS = """
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
        AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
        AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
    ORDER BY c.oid::regclass::text COLLATE "C"
"""
_DEFINITIONS = f"""
    SELECT c.oid::regclass::text, c.relkind IN ('v', 'm'), obj_description(c.oid, 'pg_class'), ARRAY(
        SELECT concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
            CASE WHEN attnotnull THEN 'NOT NULL' END, '/* ' || col_description(c.oid, attnum) || ' */')
        FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND has_column_privilege(c.oid, attnum, 'SELECT')
        ORDER BY attnum
    ) || ARRAY(
        SELECT pg_get_constraintdef(oid) FROM pg_constraint
        WHERE conrelid = c.oid AND contype IN ('p', 'f', 'u', 'c') ORDER BY contype <> 'p', conname
    ) {_RELATIONS}
"""


class Postgres:
    dialect = "PostgreSQL"

    def __init__(self, url: str, allowed_hosts: Sequence[str] | None) -> None:
        try:
            given: dict[str, Any] = conninfo_to_dict(url)
        except (psycopg.Error, ValueError):
            raise ToolError("The URL is not valid. Percent-encode any @, / or % in the password.") from None
        self._settings = {"connect_timeout": _CONNECT_SECONDS, "application_name": "cronograph"} | given
        if not all(host_allowed(host, allowed_hosts) for host in _hosts(given)):
            raise RunError("policy", "policy.hosts does not allow the database's host.")

    def query(self, sql: str, max_rows: int, deadline: Deadline, params: Params | None = None) -> Rows:
        opened: list[Connection] = []
        sql, values = (sql, []) if params is None else _numbered(sql, params)

        def work() -> Rows:
            with contextlib.closing(self._connect()) as connection:
                opened.append(connection)
                return _query(connection, sql, values, max_rows, deadline)

        try:
            return deadline.call(work)
        except RunError:
            for connection in opened:
                with contextlib.suppress(psycopg.Error):  # the server's own limit still ends the statement
                    connection.cancel_safe(timeout=2)
            raise

    def tables(self, deadline: Deadline) -> list[str]:
        return [name for (name,) in self.query(f"SELECT c.oid::regclass::text {_RELATIONS}", 100_000, deadline).rows]

    def definitions(self, tables: Sequence[str], deadline: Deadline) -> list[str]:
        return [
            (f"/* {comment} */\n" if comment else "")
            + f"CREATE {'VIEW' if is_view else 'TABLE'} {name} (\n  " + ",\n  ".join(parts) + "\n);"
            for name, is_view, comment, parts in self.query(_DEFINITIONS, 100_000, deadline).rows
            if name in tables
        ]  # fmt: skip

    def _connect(self) -> Connection:
        settings: dict[str, Any] = self._settings | {"client_encoding": "UTF8"}
        try:
            return psycopg.connect(**settings, cursor_factory=psycopg.RawCursor)  # in which % is only text
        except (psycopg.Error, ValueError) as error:
            if refusal := next((said for words, said in _REFUSALS.items() if words in str(error)), None):
                raise RunError("tool", refusal) from None
            raise RunError("tool", "The database server could not be reached.", transient=True) from None


def _hosts(given: dict[str, Any]) -> list[str]:
    """A socket counts as `localhost`, and a service file could name any host."""
    named = [given.get(key) or os.environ.get(f"PG{key.upper()}") for key in ("host", "hostaddr")]
    hosts = ",".join(filter(None, named)).split(",")
    unknown = ["*"] if given.get("service") or os.environ.get("PGSERVICE") else []
    return [host if host and not host.startswith("/") else "localhost" for host in hosts] + unknown


def _numbered(sql: str, params: Params) -> tuple[str, list[Any]]:
    """Each use has a number of its own, so that the server can take it for the type that its place needs."""
    values = []

    def mark(name: str) -> str:
        values.append(params[name])
        return f"${len(values)}"

    return respell(sql, params, mark), values


def _query(connection: Connection, sql: str, values: list[Any], max_rows: int, deadline: Deadline) -> Rows:
    deadline.check()
    if "\0" in sql:  # libpq would run the text before it
        raise Misuse("The query holds a NUL character.")
    connection.read_only = True
    for name in _AS_TEXT:
        connection.adapters.register_loader(name, TextLoader)
    limit = math.ceil(min(deadline.remaining, _LONGEST_STATEMENT_SECONDS) * 1000) + 100
    try:
        connection.execute("SELECT set_config('statement_timeout', $1, true)", [str(limit)])
        # The server declares a cursor only for one statement, and only for a SELECT or VALUES.
        with psycopg.RawServerCursor(connection, "asked") as cursor:
            columns = [column.name for column in cursor.execute(sql.encode(), values).description or ()]
        limited = _declare_limited(connection, sql, values, len(columns), max_rows + 1, deadline)
        if at_risk(connection, limited, values):
            declare_guarded(connection, limited, values)
        rows: Any = connection.cursor().stream("FETCH ALL FROM answer")
        with contextlib.closing(rows):  # it holds the connection's lock until then
            found = collect(columns, _within_limits(rows, max_rows), max_rows)
        # Before PostgreSQL 16, set_config can reset this. The rollback undoes what follows, so say that it failed.
        if not found.truncated and connection.execute("SHOW transaction_read_only").fetchone() != ("on",):
            raise Misuse(READ_ONLY)
        return found
    except (psycopg.Error, ValueError, RecursionError) as error:
        deadline.check()
        if connection.broken:
            raise RunError("tool", "The connection to the database broke.", transient=True) from None
        if not isinstance(error, psycopg.Error) or not error.diag.message_primary:
            raise Misuse(f"The query or its result cannot be read: {error}") from None
        refused = isinstance(error, (*_REFUSED, psycopg.errors.InvalidTransactionState))
        hint = READ_ONLY if refused else error.diag.message_hint or ""
        said = shorten(redact_error(error.diag.message_primary), _LONGEST_ERROR)  # it may quote a value
        raise Misuse(f"{said}. {hint}".strip()) from None


def _declare_limited(
    connection: Connection, sql: str, values: list[Any], width: int, count: int, deadline: Deadline
) -> str:
    """Declares `answer` for a query that the server has taken as one statement, and gives what it declared.

    Only the server knows which semicolon ends a statement, since one may be in a string or a comment.
    """
    sql = sql.rstrip("; \t\r\n")
    while True:
        deadline.check()
        limited = _limited(sql, width, count)
        try:
            with connection.transaction():
                # Asking for binary makes the server take one statement only.
                connection.execute(f"DECLARE answer NO SCROLL CURSOR FOR {limited}".encode(), values, binary=True)
        except psycopg.errors.SyntaxError:
            if not (sql := sql.rpartition(";")[0]):
                raise
        else:
            return limited


def _limited(sql: str, width: int, count: int) -> str:
    """Each row opens with whether it fits. One that does not is sent without its values."""
    names = [f"c{number}" for number in range(width)]
    sizes = ", ".join(f"octet_length(concat({name}))" for name in names)  # `concat` writes a value as it would be sent
    values = "".join(f", CASE WHEN fits THEN {name} END" for name in names)
    aliases = f"({', '.join(names)})" if names else ""
    # OFFSET keeps the planner from merging the levels, and so from working a value out twice.
    return f"""SELECT fits{values} FROM (
        SELECT *, (
            SELECT coalesce(max(size) <= {MAX_VALUE_BYTES} AND sum(size) <= {MAX_CHARACTERS}, true)
            FROM unnest(ARRAY[{sizes}]::int[]) size
        ) AS fits
        FROM (SELECT * FROM ({sql}\n) asked LIMIT {count}) named {aliases} OFFSET 0
    ) measured"""


def _within_limits(rows: Iterable[Sequence[object]], max_rows: int) -> Iterator[Sequence[object]]:
    for number, (fits, *values) in enumerate(rows):
        if not fits and number < max_rows:  # the row after the last only shows that there are more
            raise Misuse(f"{TOO_LARGE} left(value::text, 2000) gives its start.")
        yield values
