"""How rows become items."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

from runner.content.items import Item, digest, make_item
from runner.content.text import without_controls
from runner.content.values import Value, shorten
from runner.sources.text import MAX_TITLE


def row_items(rows: Iterable[dict[str, Value]], source: str) -> list[Item]:
    """A row is known by what it holds, so one that changes is new. Equal rows are numbered."""
    items, met = [], Counter[str]()
    for row in rows:
        id = digest(json.dumps(row, sort_keys=True))[:16]
        met[id] += 1
        title = shorten(" · ".join(filter(None, map(_cell, row.values()))), MAX_TITLE) or "(empty)"
        item = make_item(id=id if met[id] == 1 else f"{id}#{met[id]}", title=title, source=source, text=_text(row))
        items.append(item | {"row": row})
    return items


def values_of(item: Item) -> str | None:
    """A row's values without the names of its columns. None for any other item, even one with a field `row`."""
    row = item.get("row")
    return "\n".join(map(_cell, row.values())) if isinstance(row, dict) and item["text"] == _text(row) else None


def _text(row: Mapping[str, Value]) -> str:
    return "\n".join(f"{column}: {_cell(value)}" for column, value in row.items()).strip()


def _cell(value: Value) -> str:
    if value is None:
        return ""
    return without_controls(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
