"""The `sql` tool. The databases themselves refuse writes: nothing here reads a query's text."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from runner.content.values import Value, plural
from runner.core.deadline import Deadline
from runner.core.errors import RunError, suggest
from runner.core.files import is_inside
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.security.secrets import expand, redact, redact_error
from runner.sql.rows import Database, Rows
from runner.sql.sqlite import Sqlite
from runner.sql.urls import open_url
from runner.tools.operations import PAGE, parameters, starting, text_parameter
from runner.tools.sql.spec import Sql

_LONGEST_CELL = 2000
"""Limit: The `sql` tool cuts the text of a cell at {} characters."""


def fetch_rows(
    tool: Sql, folder: Path, root: Path, sql: str, deadline: Deadline, allowed_hosts: Sequence[str] | None
) -> Rows:
    """One read-only query, within the tool's limits. `folder` is the workflow's. Raises ToolError."""
    try:
        database = _open(tool, folder, root, allowed_hosts, deadline)
        return database.query(sql, tool.max_rows, deadline.within(tool.timeout, "The query"))
    except RunError as error:
        if error.kind == "cancelled":
            raise
        raise ToolError(redact_error(str(error))) from error


@contextlib.contextmanager
def offer(name: str, tool: Sql, visit: Visit) -> Iterator[list[Operation]]:
    repo = visit.run.repo
    with starting(name, tool, visit) as deadline:
        database = _open(tool, visit.scope.workflow.folder, repo.root, repo.settings.policy.hosts, deadline)
        tables = database.tables(deadline)  # so that a database that is down costs no model call

    def schema(arguments: dict[str, Value], deadline: Deadline) -> str:
        if not (wanted := arguments.get("table")):
            return "\n\n".join(database.definitions(tables, deadline))
        alike = [table for table in tables if table.strip('"').casefold() == wanted.strip('"').casefold()]
        if not alike:
            raise Misuse(f"There is no table {wanted!r}. {suggest(wanted, tables, 'tables')}")
        return "\n\n".join(database.definitions(alike, deadline))

    def query(arguments: dict[str, Value], deadline: Deadline) -> str:
        return _as_text(database.query(arguments["sql"], tool.max_rows, deadline))

    yield [
        Operation(
            f"{name}_list_tables",
            f"List the tables and views in the database {name}. {tool.description}".strip(),
            parameters(),
            lambda *_: "\n".join(tables),
        ),
        Operation(
            f"{name}_schema",
            f"Show the columns and keys of the tables in {name}.",
            parameters(optional={"table": text_parameter("One table. Default: all.")}),
            schema,
        ),
        Operation(
            f"{name}_query",
            f"Run one SELECT on {name}, a read-only {database.dialect} database. At most {tool.max_rows} rows.",
            parameters({"sql": text_parameter("One statement.")}),
            query,
        ),
    ]


def _open(tool: Sql, folder: Path, root: Path, allowed_hosts: Sequence[str] | None, deadline: Deadline) -> Database:
    if not tool.outside:
        if not is_inside(folder / tool.database, root):
            raise ToolError(f"{tool.database} is outside the repo.")
        return Sqlite(folder / tool.database, deadline, in_repo=True)
    if not (database := open_url(expand(tool.database), folder, allowed_hosts, deadline)):
        raise ToolError("`database` is not a postgresql:// or sqlite:/// URL.")
    return database


def _as_text(found: Rows) -> str:
    """A JSON list a line, so that no value can pass for a row or for NULL."""
    lines = [json.dumps(found.columns, ensure_ascii=False)]
    size = len(lines[0])
    for row in found.rows:
        line = json.dumps(list(map(_cell, row)), ensure_ascii=False)
        if (size := size + len(line) + 1) > PAGE and len(lines) > 1:
            break
        lines.append(line)
    shown = plural(len(lines) - 1, "row")
    if found.truncated or len(lines) <= len(found.rows):
        shown = f"The first {shown}. There are more: narrow or aggregate the query."
    return "\n".join([*lines, f"[{shown}]"])


def _cell(value: Value) -> Value:
    if isinstance(value, str) and len(value) > _LONGEST_CELL:
        value = redact(value)  # a secret that is cut in two would no longer be recognised
        return f"{value[:_LONGEST_CELL]} [cut from {len(value):,} characters]"
    return value
