"""Which of the items that were read are wanted, and what tells each from the others."""

import re
from collections import Counter
from collections.abc import Sequence

from runner.content.items import Item, item_handle
from runner.content.text import UNSPACED_SCRIPTS, folded
from runner.nodes.fetch.filling import Entry
from runner.nodes.fetch.offers import own_urls
from runner.records.reading import Reading
from runner.sources.feed.spec import Feed
from runner.sources.page.spec import Link
from runner.sources.sql.items import values_of

# Scripts that put no spaces between words have no word boundaries to match at.
_WORD_CHARACTER = rf"[^\W{UNSPACED_SCRIPTS}]"


def select(items: list[Item], include: Sequence[str], exclude: Sequence[str]) -> list[Item]:
    wanted, unwanted = _any_word(include), _any_word(exclude)
    if not wanted and not unwanted:
        return items
    texts = [(item, folded(values_of(item) or f"{item['title']}\n{item['text']}")) for item in items]
    return [
        item for item, text in texts if (not wanted or wanted.search(text)) and not (unwanted and unwanted.search(text))
    ]


def _any_word(words: Sequence[str]) -> re.Pattern[str] | None:
    def whole(word: str) -> str:
        before = f"(?<!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, word[0]) else ""
        after = f"(?!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, word[-1]) else ""
        return before + r"\s+".join(map(re.escape, word.split())) + after

    return re.compile("|".join(whole(folded(word).strip()) for word in words)) if words else None


def tell_apart(read: Sequence[tuple[Entry, Reading]]) -> None:
    """In place: numbers feeds that happen to share a name, and then ids, until every item has a handle of its own."""
    names: Counter[str] = Counter()
    handles: Counter[str] = Counter()
    for entry, reading in read:
        own = {item["source"] for item in reading.items}
        names.update(own)
        by_chance = isinstance(entry.source, Feed) and (entry.listed_in or not entry.source.name)
        for item in reading.items:
            if by_chance and names[item["source"]] > 1:
                item["source"] += f" ({names[item['source']]})"
            while taken := handles[handle := item_handle(item)]:
                handles[handle] += 1
                item["id"] = f"{item['id']}#{taken + 1}"
            handles[handle] = 1


def links_of(entry: Entry, items: list[Item]) -> dict[str, Link]:
    """By handle, the page of each item that has one to itself. Other kinds of source give their full text already."""
    if not (entry.source and entry.source.lists_stories):
        return {}
    home = getattr(entry.source, entry.source.key)
    pairs = zip(items, own_urls(items), strict=True)
    return {item_handle(item): Link(link=item["url"], home=home) for item, own_url in pairs if own_url}
