"""Rows as a Markdown table."""

import re
from collections.abc import Iterable, Mapping, Sequence

from runner.content.markdown import literal
from runner.content.values import Value

# A database's exact decimals arrive as text.
_NUMBER = re.compile(r"[-+]?[$€£]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)? ?%?", re.IGNORECASE)


def table(rows: Sequence[Mapping[str, Value]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = [[cell(row.get(column)) for column in columns] for row in rows]
    rules = ["---:" if _are_numbers(column) else "---" for column in zip(*cells, strict=True)]
    return "\n".join([_line(map(cell, columns)), f"| {' | '.join(rules)} |", *map(_line, cells)])


def cell(value: Value) -> str:
    """Any value as a line of plain text. Numbers are not rounded or grouped."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {text}" for key, inner in value.items() if (text := cell(inner)))
    if isinstance(value, list):
        return ", ".join(filter(None, map(cell, value)))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else " ".join(str(value).split())


def _are_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(_NUMBER.fullmatch(text) for text in cells if text)


def _line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(literal(text).replace("|", r"\|") for text in cells) + " |"
