import json
from typing import Any

from runner.sources.context import Unreadable
from runner.sources.entries import Channel, Entry
from runner.sources.text import from_html, from_unknown


def parse_json_feed(text: str) -> Channel:
    try:
        feed = json.loads(text, strict=False, parse_int=str)  # as text, since an id may be a number
    except (ValueError, RecursionError):
        raise Unreadable("it is not valid JSON") from None
    if not isinstance(feed, dict) or "jsonfeed.org" not in _text(feed, "version"):
        raise Unreadable("it is JSON, but not a JSON Feed")
    if not isinstance(feed.get("items"), list):
        raise Unreadable("it is a JSON Feed with no list of items")
    return Channel(
        title=from_unknown(_text(feed, "title")),
        home=_text(feed, "home_page_url"),
        entries=[_entry(item) if isinstance(item, dict) else Entry() for item in feed["items"]],
    )


def _entry(item: dict[str, Any]) -> Entry:
    return Entry(
        id=_text(item, "id"),
        title=from_unknown(_text(item, "title")),
        links=(_text(item, "url"), _text(item, "external_url")),
        dates=(_text(item, "date_published"), _text(item, "date_modified")),
        text=_text(item, "content_text") or from_html(_text(item, "content_html")) or _text(item, "summary"),
    )


def _text(mapping: dict[str, Any], key: str) -> str:
    value = mapping.get(key)
    return value if isinstance(value, str) else ""
