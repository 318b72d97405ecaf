"""What flows along an edge is JSON. This is how it reads as text."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from runner.content.items import Item, is_item, is_items
from runner.content.markdown import escape, link

T = TypeVar("T")
Value = Any


def as_text(value: Value) -> str:
    """Turns any value into text. Items become a numbered list of linked titles, and other data becomes JSON."""
    if isinstance(value, str):
        return value
    if is_items(value):
        return "\n\n".join(_numbered(number, item) for number, item in enumerate(value, 1))
    if is_item(value):
        return f"{item_heading(value)}\n\n{item_body(value)}".strip()
    return json.dumps(value, ensure_ascii=False)


def item_heading(item: Item) -> str:
    return link(str(item["title"] or ""), item["url"] if isinstance(item["url"], str) else None)


def item_body(item: Item) -> str:
    """A worker's result is Markdown already. A summary or a source's text is not, so it is escaped."""
    if "checked" in item and "summary" in item:
        return escape(str(item["summary"]))
    if "result" in item:
        return as_text(item["result"]).strip()
    return "\n".join(escape(line) for line in str(item["text"] or "").splitlines())


def _numbered(number: int, item: Item) -> str:
    marker = f"{number}. "
    lines = item_body(item).splitlines()
    return "\n".join([marker + item_heading(item), *(" " * len(marker) + line if line else "" for line in lines)])


def strings_in(value: Value, at: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Every string in it, keys left out, each with its key path."""
    if isinstance(value, str):
        yield at, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_in(inner, (*at, key))


def map_strings(value: T, change: Callable[[str], str]) -> T:
    """A copy with every string in it changed, keys included."""
    if isinstance(value, str):
        return cast(T, change(value))
    if isinstance(value, dict):
        return cast(T, {map_strings(key, change): map_strings(inner, change) for key, inner in value.items()})
    if isinstance(value, list | tuple):
        return cast(T, [map_strings(inner, change) for inner in value])
    return value


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dollars(amount: float | None) -> str:
    """Enough digits that a small cost does not read as free."""
    if amount is None:
        return "unknown"
    if amount == 0 or amount >= 1:
        return f"${amount:,.2f}"
    whole, fraction = f"{amount:.{4 if amount >= 0.01 else 6 if amount >= 1e-5 else 9}f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
