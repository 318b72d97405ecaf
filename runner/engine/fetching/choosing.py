"""Which of the items that were read are wanted, and what tells each from the others."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from runner.base.items import Item, canonical_url, digest, item_handle
from runner.base.reading import Reading
from runner.base.text import UNSPACED_SCRIPTS
from runner.base.times import iso
from runner.engine.fetching.filling import Entry
from runner.kinds.sources import Feed, Json, Link, Page

# Scripts that put no spaces between words have no word boundaries to match at.
_WORD_CHARACTER = rf"[^\W{UNSPACED_SCRIPTS}]"


def select(items: list[Item], since: datetime | None, include: Sequence[str], exclude: Sequence[str]) -> list[Item]:
    """An undated item is never too old."""
    earliest, wanted, unwanted = iso(since) if since else "", _any_word(include), _any_word(exclude)
    recent = [item for item in items if (item["published"] or earliest) >= earliest]
    if not wanted and not unwanted:
        return recent
    texts = [(item, _folded(f"{item['title']}\n{item['text']}")) for item in recent]
    return [
        item for item, text in texts if (not wanted or wanted.search(text)) and not (unwanted and unwanted.search(text))
    ]


def _folded(text: str) -> str:
    """An accent may be saved as a character of its own, and an apostrophe may be curly."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _any_word(words: Sequence[str]) -> re.Pattern[str] | None:
    def whole(word: str) -> str:
        before = f"(?<!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, word[0]) else ""
        after = f"(?!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, word[-1]) else ""
        return before + r"\s+".join(map(re.escape, word.split())) + after

    return re.compile("|".join(whole(_folded(word).strip()) for word in words)) if words else None


def _own_urls(items: list[Item]) -> list[str | None]:
    """None where there is no URL, or one that is shared: a changelog or a podcast may link every entry to one page."""
    urls = [canonical_url(item["url"]) if item["url"] else None for item in items]
    shared = _shared(urls, items)
    return [None if url in shared else url for url in urls]


def _shared(keys: Sequence[str | None], items: list[Item]) -> set[str | None]:
    titles = defaultdict(set)
    for key, item in zip(keys, items, strict=True):
        titles[key].add(item["title"])
    return {key for key in titles if len(titles[key]) > 1}


def identities(items: list[Item], entry: Entry) -> list[str]:
    """What makes each of one source's items the same item tomorrow: its URL, else its id.

    Give it all that the source lists. Among the recent items alone, a shared URL could pass for an item's own.
    """
    shared_ids = _shared([item["id"] for item in items], items)

    def identity(own_url: str | None, item: Item) -> str:
        if item["url"] and not isinstance(entry.source, Page):  # whose id changes with its text
            return own_url or f"{canonical_url(item['url'])}\n{item['title']}"
        return "\n".join([entry.address, item["source"], item["id"], item["title"] if item["id"] in shared_ids else ""])

    return [digest(identity(url, item)) for url, item in zip(_own_urls(items), items, strict=True)]


def tell_apart(read: Sequence[tuple[Entry, Reading]]) -> None:
    """In place: numbers feeds that happen to share a name, and then ids, until every item has a handle of its own."""
    names: Counter[str] = Counter()
    handles: Counter[str] = Counter()
    for entry, reading in read:
        own = {item["source"] for item in reading.items}
        names.update(own)
        by_chance = isinstance(entry.source, Feed) and (entry.listed or not entry.source.name)
        for item in reading.items:
            if by_chance and names[item["source"]] > 1:
                item["source"] += f" ({names[item['source']]})"
            while taken := handles[handle := item_handle(item)]:
                handles[handle] += 1
                item["id"] = f"{item['id']}#{taken + 1}"
            handles[handle] = 1


def links_of(entry: Entry, items: list[Item]) -> dict[str, Link]:
    """By handle, the page of each item that has one to itself. Other kinds of source give their full text already."""
    if not isinstance(entry.source, Feed | Json):
        return {}
    home = getattr(entry.source, entry.source.key)
    pairs = zip(items, _own_urls(items), strict=True)
    return {item_handle(item): Link(link=item["url"], home=home) for item, own_url in pairs if own_url}
