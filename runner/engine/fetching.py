"""The parts of a `fetch` that need no network: filling in its templates, and choosing items."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from runner.base.errors import RunError
from runner.base.items import Item, canonical_url, digest
from runner.base.secrets import REFERENCE
from runner.base.templates import render, render_with_secrets
from runner.base.times import iso
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.sources import SOURCE, SOURCES, Source
from runner.spec.validation import check_declared

# Scripts that put no spaces between words have no word boundaries to match at.
_WORD_CHARACTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


@dataclass(frozen=True)
class Entry:
    label: str
    """Safe to show: it holds no secret."""
    source: Source | None
    error: str = ""


@dataclass(frozen=True)
class FetchPlan:
    sources: list[Entry]
    new_only: bool
    since: str | None
    limit: int
    include: Sequence[str]
    exclude: Sequence[str]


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
        isinstance(getattr(node, key), str) for key in ("sources", "new_only", "limit", "include", "exclude")
    ) or "{" in (node.since or ""):
        raise RunError("input", "An input gave this fetch a template, and a run's data is never rendered.")
    entries = [_entry(one, as_spelled, variables) for one, as_spelled in pairs]
    return FetchPlan(entries, node.new_only, node.since, node.limit, node.include, node.exclude)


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


def _entry(data: dict[str, Any], spelled: dict[str, Any], variables: Mapping[str, Any]) -> Entry:
    source = SOURCE.convert(data)
    label = source.name or _label(source.key, data[source.key])
    filled = dict(data)
    try:
        for key, written in spelled.items():
            if {"url", "credential"} & set(source.fields()[key].roles):
                filled[key] = _with_secrets(written, data[key], variables)
    except RunError as error:
        return Entry(label, None, error.message.rstrip("."))
    return Entry(label, SOURCE.convert(filled))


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


def identities(items: list[Item]) -> list[str]:
    """What makes each of one source's items the same item tomorrow: its URL, else its id.

    Give it all that the source lists. Among the recent items alone, a shared URL could pass for an item's own.
    """
    urls = [canonical_url(item["url"]) if item["url"] else None for item in items]
    titles = defaultdict(set)
    for url, item in zip(urls, items, strict=True):
        titles[url].add(item["title"])

    def identity(url: str | None, item: Item) -> str:
        if url is None:
            return f"{item['source']}\n{item['id']}"
        # A changelog or a podcast may link every entry to one page.
        return url if len(titles[url]) == 1 else f"{url}\n{item['title']}"

    return [digest(identity(url, item)) for url, item in zip(urls, items, strict=True)]


def newest_first(offers: Sequence[list[Item]]) -> list[Item]:
    return sorted((item for items in offers for item in items), key=lambda item: item["published"] or "", reverse=True)
