"""What every database gives."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.sql.parameters import Params

MAX_CHARACTERS = 10_000_000
"""Limit: A query's result is read up to {} characters. On PostgreSQL, a query fails if one row alone is larger."""
MAX_VALUE_BYTES = 1_000_000
"""Limit: On SQLite and PostgreSQL, a query fails if one value is larger than {:size}. This holds for the `sql` tool
too.
"""
READ_ONLY = "The database is read-only, and takes one SELECT at a time."
TOO_LARGE = f"A value is larger than {MAX_VALUE_BYTES / 1e6:g} MB, or its row is too large. Leave it out of the query."


class Rows(NamedTuple):
    columns: list[str]
    rows: list[list[Value]]
    """JSON values. Dates are text, and bytes are hexadecimal text after `\\x`."""
    truncated: bool
    """Whether there were more than the limits on rows and size allow."""


class Database(Protocol):
    """A fault in a query is a Misuse, and one in the database a ToolError or a RunError."""

    dialect: str

    def query(self, sql: str, max_rows: int, deadline: Deadline, params: Params | None = None) -> Rows: ...

    def tables(self, deadline: Deadline) -> list[str]: ...

    def definitions(self, tables: Sequence[str], deadline: Deadline) -> list[str]: ...


def collect(columns: list[str], found: Iterable[Sequence[object]], max_rows: int) -> Rows:
    rows: list[list[Value]] = []
    size = 0
    for row in found:
        plain = list(map(_plain, row))
        size += len(str(plain))
        if len(rows) == max_rows or size > MAX_CHARACTERS:
            return Rows(columns, rows, truncated=True)
        rows.append(plain)
    return Rows(columns, rows, truncated=False)


def _plain(value: object) -> Value:
    match value:
        case None | int() | str() | dict():
            return value
        case float() if math.isfinite(value):
            return value
        case Decimal() if value.is_finite() and value == value.to_integral_value() and value.adjusted() < 100:
            return int(value)
        case Decimal() if value.is_finite() and math.isfinite(value):
            # An average has more digits than a float, and is still best compared as a number.
            return float(value)
        case bytes() | bytearray() | memoryview():
            return f"\\x{value.hex()}"
        case list() | tuple():
            return list(map(_plain, value))
    return str(value)
