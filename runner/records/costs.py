"""Spend as `cronograph cost` and the API give it."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime, timedelta
from typing import Any

from runner.content.spreadsheet import as_csv, number_cell, text_cell
from runner.content.values import shorten
from runner.core.errors import Refused


@dataclass(frozen=True)
class Spend:
    name: str | None
    runs: int
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    """None if any of the calls has no known price."""
    known_cost_usd: float
    unpriced_calls: int


_FIGURES = [field.name for field in fields(Spend)[1:]]


def spend_json(rows: Sequence[Spend], by: str) -> list[dict[str, Any]]:
    return [{by if key == "name" else key: value for key, value in asdict(row).items()} for row in rows]


def spend_csv(rows: Sequence[Spend], by: str) -> str:
    """The same columns. A day is meant to be read as a date."""
    name_cell = str if by == "day" else text_cell
    lines = [[name_cell(row.name or ""), *(number_cell(getattr(row, key)) for key in _FIGURES)] for row in rows]
    return as_csv([[by, *_FIGURES], *lines])


def month_span(text: str) -> tuple[datetime, datetime]:
    """Its first instant and the next month's, in UTC. Raises Refused."""
    if not (match := re.fullmatch(r"(19[7-9][0-9]|[2-8][0-9]{3})-(0[1-9]|1[0-2])", text)):
        raise Refused(f"{shorten(text, 40)!r} is not a month such as 2027-01.")
    start = datetime(int(match[1]), int(match[2]), 1, tzinfo=UTC)
    return start, (start + timedelta(days=31)).replace(day=1)
