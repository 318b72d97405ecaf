"""An item is one thing that a source gave: an article, a commit, a file, a run."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeGuard
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from runner.base.times import iso

# A plain mapping, since templates, Python nodes and the ledger all take it as JSON, and sources add fields.
Item = dict[str, Any]
_KEYS = frozenset({"id", "title", "url", "source", "published", "text"})
_TRACKING = frozenset(
    {"_hsenc", "_hsmi", "dclid", "fbclid", "gbraid", "gclid", "igshid", "mc_cid", "mc_eid", "mkt_tok", "msclkid"}
    | {"at_campaign", "at_medium", "ref_src", "twclid", "wbraid", "yclid"}
)


def make_item(
    *, id: str, title: str, source: str, url: str | None = None, published: datetime | None = None, text: str = ""
) -> Item:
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


def newest_first(items: Iterable[Item]) -> list[Item]:
    """Undated ones come last, in their own order."""
    return sorted(items, key=lambda item: item["published"] or "", reverse=True)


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


def item_handle(item: Item) -> str:
    """Tells the items of one run apart."""
    return digest(f"{item['source']}\n{item['id']}")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
