"""The parts of a `fetch` that need no network: filling in its templates, and choosing items."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from runner.base.errors import RunError
from runner.base.items import Item, canonical_url, digest, item_handle
from runner.base.reading import Reading
from runner.base.secrets import REFERENCE
from runner.base.templates import render, render_with_secrets
from runner.base.text import UNSPACED_SCRIPTS
from runner.base.times import iso
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.sources import SOURCE, SOURCES, Feed, Json, Link, Page, Readings, Source, WebSource
from runner.spec.validation import check_declared

# Scripts that put no spaces between words have no word boundaries to match at.
_WORD_CHARACTER = rf"[^\W{UNSPACED_SCRIPTS}]"


@dataclass(frozen=True)
class Entry:
    label: str
    """Safe to show: it holds no secret."""
    source: Source | None
    error: str = ""
    address: str = ""
    """As it was written, so that it is the same tomorrow whatever its templates and secrets give."""
    listed: bool = False
    """Whether an OPML file named it."""


@dataclass(frozen=True)
class FetchPlan:
    sources: list[Entry]
    new_only: bool
    since: str | None
    limit: int
    include: Sequence[str]
    exclude: Sequence[str]
    full_text: bool


def fill_in(written: Mapping[str, Any], variables: Mapping[str, Any]) -> FetchPlan:
    """From the node as its file spells it."""
    data = {key: render(value, variables) for key, value in written.items() if _is_templated(key)}
    # What the file spells may hold `${NAME}`. What an input supplies is data, and is never read for references.
    spelled = written["sources"] if isinstance(written["sources"], list) else None
    pairs = [
        (one, _own_fields(spelled[place], entry) if spelled else {})
        for place, entry in enumerate(data["sources"] if isinstance(data["sources"], list) else [])
        for one in _spread(entry)
    ]
    if isinstance(data["sources"], list):
        data["sources"] = [one for one, _ in pairs]
    if problems := check_declared(Fetch, data):
        raise RunError(
            "input", f"With its templates filled in, this fetch is wrong. {problems[0].message}", problems[0].hint
        )
    node: Any = Fetch.build(data)
    if any(
        isinstance(getattr(node, key), str)
        for key in ("sources", "new_only", "limit", "include", "exclude", "full_text")
    ) or "{" in (node.since or ""):
        raise RunError("input", "An input gave this fetch a template, and a run's data is never rendered.")
    entries = [_entry(one, as_spelled, variables, node.limit) for one, as_spelled in pairs]
    return FetchPlan(entries, node.new_only, node.since, node.limit, node.include, node.exclude, node.full_text)


def _is_templated(key: str) -> bool:
    return key in Fetch.fields() and "template" in Fetch.fields()[key].roles


def _spread(entry: Any) -> list[Any]:
    """`feed: "{{ inputs.feeds }}"` with a list is one source for each element."""
    key = next((key for key in SOURCES if isinstance(entry, dict) and isinstance(entry.get(key), list)), None)
    return [{**entry, key: address} for address in entry[key]] if key else [entry]


def _own_fields(written: Any, entry: Any) -> dict[str, Any]:
    """What the file spells of a source, less an address that became a list."""
    if not isinstance(written, dict):
        return {}
    return {key: value for key, value in written.items() if not isinstance(entry[key], list)}


def _entry(data: dict[str, Any], spelled: dict[str, Any], variables: Mapping[str, Any], limit: int) -> Entry:
    source = SOURCE.convert(data)
    label = source.name or _label(source.key, data[source.key])
    filled = dict(data)
    try:
        for key, written in spelled.items():
            if {"url", "credential"} & set(source.fields()[key].roles):
                filled[key] = _with_secrets(written, data[key], variables)
    except RunError as error:
        return Entry(label, None, error.message.rstrip("."))
    source = SOURCE.convert(filled)
    address = spelled.get(source.key, data[source.key]) if isinstance(source, WebSource) else ""
    return Entry(label, replace(source, wanted=limit) if isinstance(source, Json) else source, address=address)


def _with_secrets(written: Any, rendered: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(written, dict):
        return {key: _with_secrets(inner, rendered[key], variables) for key, inner in written.items()}
    return render_with_secrets(written, variables) if REFERENCE.search(written) else rendered


def _label(key: str, address: object) -> str:
    if not isinstance(address, str):
        return key
    try:
        url = urlsplit(address)
    except ValueError:
        return f"a {key} source"
    return url.netloc.rpartition("@")[2] + url.path.rstrip("/") if url.netloc else address


def each_source(entries: Sequence[Entry], readings: Sequence[Reading]) -> Iterator[tuple[Entry, Reading]]:
    """Given a reading for each entry that has a source. An OPML file is followed by its feeds."""
    yield from ((entry, Reading(error=entry.error)) for entry in entries if not entry.source)
    for entry, reading in zip([entry for entry in entries if entry.source], readings, strict=True):
        yield entry, reading
        for number, (feed, part) in enumerate(reading.parts if isinstance(reading, Readings) else (), 1):
            # Nothing hides a key in such a feed's URL, so its host is all that is shown.
            host = _label(feed.key, feed.feed).partition("/")[0]
            name = feed.name or (f"feed {number} ({host})" if "//" in feed.feed else feed.feed)
            yield Entry(f"{name} in {entry.label}", feed, address=feed.feed, listed=True), part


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
