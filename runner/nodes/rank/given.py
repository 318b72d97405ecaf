"""What a `rank` is given may come from the repo's Python, and so may be anything."""

import json
from collections.abc import Sequence

from runner.content.items import Item
from runner.content.values import Value, shorten
from runner.core.errors import RunError
from runner.core.times import iso, parse_time

Link = dict[str, str | None]

_HINT = "Give it a list of mappings, each with a `title` or a `url`."


def items_of(value: Value, source: str) -> list[Item]:
    """With every field of an item. `source` is for those that name none."""
    if not isinstance(value, list):
        raise RunError("input", f"It needs a list of items, and got {_quoted(value)}.", _HINT)
    return [_item(element, number, source) for number, element in enumerate(value, 1)]


def _item(given: Value, number: int, source: str) -> Item:
    if not isinstance(given, dict) or not (given.get("title") or given.get("url") or given.get("id")):
        raise RunError("input", f"Element {number} of its list is not an item: {_quoted(given)}.", _HINT)
    for key in ("title", "url", "source", "published", "text"):
        if not isinstance(given.get(key), str | None):
            raise RunError("input", f"The `{key}` of item {number} is {_quoted(given[key])}.", "Give text or null.")
    try:
        published = iso(parse_time(given["published"])) if given.get("published") else None
    except (ValueError, OverflowError):
        message = f"The `published` of item {number} is {_quoted(given['published'])}."
        raise RunError("input", message, "Give a time such as 2027-01-04T06:00:00Z, or null.") from None
    title, url = given.get("title") or given.get("url") or "", given.get("url") or None
    fields = {
        "id": given.get("id", url or title),
        "title": title,
        "url": url,
        "source": source if given.get("source") is None else given["source"],
        "published": published,
        "text": given.get("text") or "",
    }
    return fields | given | fields


def sources_of(item: Item) -> list[str]:
    """An earlier `rank` may have merged it already."""
    named = item.get("sources")
    return [item["source"], *(name for name in (named if isinstance(named, list) else ()) if isinstance(name, str))]


def links_of(items: Sequence[Item]) -> list[Link]:
    """One for each source and URL, in the items' order, with those that an earlier `rank` merged into them."""
    links: dict[tuple[str, str | None], Link] = {}
    for item in items:
        earlier = item.get("links")
        for one in (item, *filter(_is_link, earlier if isinstance(earlier, list) else ())):
            links.setdefault((one["source"], one["url"]), {key: one[key] for key in ("source", "title", "url")})
    return list(links.values())


def has_own_links(item: Item) -> bool:
    """A `links` of another shape is the user's field, and stays."""
    given = item.get("links")
    return bool(given) and not (isinstance(given, list) and all(map(_is_link, given)))


def with_links(item: Item, links: Sequence[Link]) -> Item:
    """Its own link comes first."""
    own = (item["source"], item["url"])
    ordered = sorted(links, key=lambda link: (link["source"], link["url"]) != own)
    return item if has_own_links(item) else item | {"links": ordered}


def _is_link(given: Value) -> bool:
    if not isinstance(given, dict) or not isinstance(given.get("url", 0), str | None):
        return False
    return isinstance(given.get("source"), str) and isinstance(given.get("title"), str)


def _quoted(value: Value) -> str:
    return shorten(json.dumps(value, ensure_ascii=False), 80)
