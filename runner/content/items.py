"""An item is one thing that a source gave: an article, a commit, a file, a run.

An item is one thing that a source gave, such as an article, a commit or a row. Every item has these fields. Some kinds
of source add more, and so do `rank` and `summarise`.
"""

import hashlib
import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, TypeGuard
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from runner.core.times import iso, now

# A plain mapping, since templates, Python nodes and the ledger all take it as JSON, and sources add fields.
Item = dict[str, Any]
"""The fields of every item.

- `id`: What identifies the item in its source. It is the same in every run.
- `title`: The title, as plain text.
- `url`: An absolute `http` or `https` address, or null.
- `source`: The source's `name`. If it has none, this is the feed's title, the host or the folder.
- `published`: A time in UTC such as `2027-01-04T06:00:00Z`, or null.
- `text`: The body, as plain text.
"""
UNREAD_DATE = "unread_date"
"""Where a source leaves a date that it could not read, for the fetch to take."""
_KEYS = frozenset({"id", "title", "url", "source", "published", "text"})
_TRACKING = frozenset(
    {"_hsenc", "_hsmi", "dclid", "fbclid", "gbraid", "gclid", "igshid", "mc_cid", "mc_eid", "mkt_tok", "msclkid"}
    | {"at_campaign", "at_medium", "ref_src", "twclid", "wbraid", "yclid"}
)
# These came later. `canonical_url` cannot drop them, since stored ids and keys were made with it.
_MORE_TRACKING = re.compile(
    r"(?:(?:at|ns|pk|mtm|hsa|itm|wt)[_.]\w+|cmp|cmpid|ito|ocid|ncid|icid|smid|smtyp|xtor|ref_url|srsltid|_ga|_gl|rss)=.*"
    r"|(?:ref|referrer|source|src|from|via|origin|partner|campaign|medium|channel|feed|feedtype|mod|emc|ftag)="
    r"(?:.*[^a-z])?(?:rss|atom|feeds?|feedburner|feedly|newsletter)(?:feed|\d)?(?:[^a-z].*)?"
    r"|ref=[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}",
    re.IGNORECASE,
)
# A clock or a zone may be wrong by this much.
_NEAR_FUTURE = timedelta(days=1)


def make_item(
    *, id: str, title: str, source: str, url: str | None = None, published: datetime | None = None, text: str = ""
) -> Item:
    """Makes an item for a source to give. Its `id` must be the same in every run."""
    return {
        "id": id,
        "title": " ".join(title.split()),
        "url": url,
        "source": source,
        "published": iso(published) if published else None,
        "text": text.strip(),
    }


def is_item(value: object) -> TypeGuard[Item]:
    return isinstance(value, dict) and value.keys() >= _KEYS


def is_items(value: object) -> TypeGuard[list[Item]]:
    return isinstance(value, list) and bool(value) and all(map(is_item, value))


def why_quoted(outputs: Iterable[object]) -> list[tuple[str, str]]:
    """The title of each item that was quoted in place of a summary, with the reason. Later nodes repeat the items."""
    items = (item for value in outputs if is_items(value) for item in value if item.get("checked") == "quoted")
    return list(dict.fromkeys((str(item["title"]), str(item.get("quoted_because") or "")) for item in items))


def checked_text(item: Item) -> str:
    """What an item's summary is checked against."""
    return f"{item['title']}\n{item['text']}"


def horizon(slot: datetime, present: datetime | None = None) -> str:
    """A date after this is a mistake, or says when something will happen. It does not make an item recent."""
    return iso(max(slot, present or now()) + _NEAR_FUTURE)


def newest_first(items: Iterable[Item], horizon: str = "9999") -> list[Item]:
    """Undated ones, and those dated after the horizon, come last in their own order."""
    return sorted(items, key=lambda item: date if (date := item["published"] or "") <= horizon else "", reverse=True)


def canonical_url(url: str) -> str:
    """The form in which URLs compare: no fragment and no tracking parameters."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    query = [
        (key, value)
        for key, value in parse_qsl(parts.query, keep_blank_values=True)
        if not key.lower().startswith("utm_") and key.lower() not in _TRACKING
    ]
    return urlunsplit((parts.scheme.lower(), parts.netloc.lower(), parts.path or "/", urlencode(query), ""))


def page_of(url: str) -> str:
    """What the links to one page share: no scheme, `www.`, last slash, fragment, tracking or order of parameters."""
    place, _, query = canonical_url(url).split("://", 1)[-1].partition("?")
    kept = sorted(pair for pair in query.split("&") if pair and not _MORE_TRACKING.fullmatch(pair))
    return place.removeprefix("www.").rstrip("/") + ("?" + "&".join(kept) if kept else "")


def item_handle(item: Item) -> str:
    """Tells the items of one run apart."""
    return digest(f"{item['source']}\n{item['id']}")


def short_handle(item: Item) -> str:
    return item_handle(item)[:12]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
