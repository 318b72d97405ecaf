import json
from pathlib import PurePath
from typing import TYPE_CHECKING

from runner.content.values import Value, plural
from runner.core.errors import RunError
from runner.kinds.tool import ToolError
from runner.records.reading import Reading
from runner.security.secrets import redact, redact_error
from runner.sources.context import Context, Unreadable
from runner.sources.places import is_url, locate
from runner.sources.sql.items import row_items
from runner.sources.sql.spec import Sql
from runner.sources.text import MAX_TEXT
from runner.sql.rows import Database
from runner.sql.sqlite import Sqlite
from runner.sql.urls import open_url

if TYPE_CHECKING:
    from runner.sql.others import Other

# More than `limit`, since the fetch's filters come first.
MAX_ROWS = 10_000
"""Limit: A `sql` source reads the first {} rows, or `limit` rows if that is higher, and warns if there are more. Its
query may take as long as the fetch. SQLite and PostgreSQL then stop the query, but another database may go on with it.
"""


def read(source: Sql, context: Context) -> Reading:
    try:
        found = _open(source.sql.strip(), context).query(
            source.query, max(MAX_ROWS, source.wanted), context.deadline, source.params
        )
    except (ToolError, RunError) as error:
        if isinstance(error, RunError) and error.kind in ("cancelled", "timeout"):
            raise
        reason = redact_error(str(error)).rstrip(".")
        raise Unreadable(reason.replace("The ", "the ", 1) if reason.startswith("The ") else reason) from None
    if found.truncated and not found.rows:
        raise Unreadable("its first row is too large")
    columns = _distinct(found.columns)
    rows = [dict(zip(columns, map(_within_limit, row), strict=True)) for row in found.rows]
    warnings = [f"only the first {plural(len(rows), 'row')} were read: narrow the query"] * found.truncated
    if cut := sum(len(_spelled(value)) > MAX_TEXT for row in found.rows for value in row):
        warnings.append(f"cut {plural(cut, 'value')} to {MAX_TEXT:,} characters")
    name = source.name or ("database" if is_url(source.sql) else PurePath(source.sql).name)
    return Reading(row_items(rows, name), warnings=warnings)


def _open(address: str, context: Context) -> "Database | Other":
    if not is_url(address):
        return Sqlite(locate(address, context), context.deadline, in_repo=True)
    hosts = context.surroundings.allowed_hosts
    if database := open_url(address, context.folder, hosts, context.deadline):
        return database
    from runner.sql.others import Other

    return Other(address, hosts)


def _distinct(columns: list[str]) -> list[str]:
    """A second `id` becomes `id_2`, or the next such name that no column has."""
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names or (number > 1 and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names


def _spelled(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)


def _within_limit(value: Value) -> Value:
    text = _spelled(value)
    # A secret that is cut in two would no longer be recognised.
    return value if len(text) <= MAX_TEXT else f"{redact(text)[: MAX_TEXT - 1]}…"
