"""From an API's JSON to items."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from runner.content.items import UNREAD_DATE, Item
from runner.content.text import without_controls
from runner.content.values import shorten
from runner.sources.context import Unreadable
from runner.sources.entries import Entry, entry_item
from runner.sources.text import from_unknown

Paths = Mapping[str, Sequence[str]]
USUAL_LISTS = ("items", "data", "results", "hits", "entries")
USUAL_FIELDS: Paths = {
    "id": ("id", "guid", "uuid"),
    "title": ("title", "name", "headline", "subject"),
    "url": ("html_url", "web_url", "url", "link", "permalink"),
    "published": ("published", "published_at", "publishedAt", "date", "created_at", "createdAt", "created", "time"),
    "text": ("text", "body", "content", "description", "summary"),
}
# Other nodes give these a meaning. `result`, for one, is shown as Markdown.
_RESERVED = frozenset({"source", "sources", "trend", "result", UNREAD_DATE})
_MAX_DEPTH = 20
"""Limit: The fields of a `json` item may nest {} levels deep. Deeper values become null."""
_MISSING = object()


def records_of(text: str, path: str | None) -> list[Any]:
    data = _parse(text)
    if path:
        if (found := _at(data, path)) is _MISSING:
            raise Unreadable(f"it has no `{path}`{_keys(data)}")
        if not isinstance(found, list):
            raise Unreadable(f"`{path}` is not a list{_keys(found)}")
        return found
    if isinstance(data, list):
        return data
    if isinstance(data, dict):
        lists = [key for key, value in data.items() if isinstance(value, list)]
        if usual := [key for key in USUAL_LISTS if key in lists]:
            return list(data[usual[0]])
        if len(lists) == 1 and not (data.get("error") or data.get("errors")):
            return list(data[lists[0]])
    raise Unreadable(f"set `items` to the path of its list of items{_keys(data)}")


def _parse(text: str) -> Any:
    if not text:
        raise Unreadable("it is empty")
    if text.startswith("<"):
        raise Unreadable("it is a web page or XML, not JSON")
    try:
        return json.loads(text, strict=False, parse_int=lambda digits: int(digits) if len(digits) < 30 else digits)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None


def _keys(value: Any) -> str:
    if not (value and isinstance(value, dict)):
        return ""
    return f"; its keys are {shorten(without_controls(', '.join(value)), 150)}"


def _at(value: Any, path: str) -> Any:
    """A number picks from a list. What lies under a null is null."""
    while path and value is not None:
        if isinstance(value, dict) and path in value:  # a key may have dots of its own
            return value[path]
        step, _, path = path.partition(".")
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            return _MISSING
    return value


def record_item(record: Any, fields: Paths, source: str, base: str) -> Item | None:
    if isinstance(record, str):
        return entry_item(Entry(title=from_unknown(record)), source, base)
    if not isinstance(record, dict):
        return None
    found = {
        name: [value for path in paths if (value := _at(record, path)) not in (_MISSING, None, "")]
        for name, paths in {**USUAL_FIELDS, **fields}.items()
    }
    words = {name: [str(one) for one in found[name] if type(one) in (str, int, float)] for name in USUAL_FIELDS}
    entry = Entry(
        id=next(iter(words["id"]), ""),
        title=from_unknown(next(iter(words["title"]), "")),
        links=tuple(one for one in found["url"] if isinstance(one, str)),
        dates=tuple(words["published"]),
        text=from_unknown(next(iter(words["text"]), "").replace("\r\n", "\n")),
    )
    if not (item := entry_item(entry, source, base)):
        return None
    extra = _storable(record | {name: next(iter(found[name]), None) for name in fields}, _MAX_DEPTH)
    return item | {f"{key}_" if key in _RESERVED else key: extra[key] for key in extra if key not in USUAL_FIELDS}


def _storable(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {without_controls(key): _storable(inner, depth - 1) for key, inner in value.items()} if depth else None
    if isinstance(value, list):
        return [_storable(inner, depth - 1) for inner in value] if depth else None
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return without_controls(value) if isinstance(value, str) else value


def unmatched(records: Sequence[Any], fields: Paths) -> list[str]:
    """Warns of a mistyped path. Not for `text` or an extra field, which many APIs leave out when it is empty."""
    records = [record for record in records if isinstance(record, dict)]
    return [
        f"no item has `{'` or `'.join(fields[name])}`, so `fields.{name}` gives nothing"
        for name in ("id", "title", "url", "published")
        if records and name in fields and all(_at(one, path) is _MISSING for one in records for path in fields[name])
    ]
