"""Describes the items of one source, so that a later run can recognise them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from urllib.parse import urlsplit

from runner.content.items import Item, canonical_url, digest, item_handle, page_of
from runner.content.text import folded
from runner.nodes.fetch.filling import Entry
from runner.records.identity import Offer, Traits
from runner.security.secrets import redact
from runner.sources.calendar.spec import Calendar
from runner.sources.page.spec import Page


def offers_of(
    items: list[Item],
    traits: Sequence[Traits | None],
    keys: Sequence[Sequence[str]],
    wanted: list[Item],
    withhold: Callable[[list[str]], list[str]],
) -> list[Offer]:
    """An item that is listed twice is offered once. `withhold` takes out of the titles what must not be stored."""
    wanted_ids, titles = set(map(id, wanted)), withhold([item["title"] for item in items])
    offers: dict[Hashable, Offer] = {}
    for item, its, its_keys, title in zip(items, traits, keys, titles, strict=True):
        identity = (its.link, its.title, its.text, its.date or its.id) if its else id(item)
        its = its and its._replace(title=_plain(redact(title)))
        offers.setdefault(identity, Offer(item_handle(item), its, its_keys, id(item) in wanted_ids))
    return list(offers.values())


def _plain(title: str) -> str:
    return " ".join(folded(title).split())


def traits_of(items: list[Item], entry: Entry) -> Sequence[Traits | None]:
    """Give it all that the source lists. Among the recent items alone, a shared link could pass for an item's own."""
    if not (entry.source and entry.source.lists_stories):
        return [None] * len(items)
    pages = [page_of(item["url"]) if item["url"] else "" for item in items]
    stories = {(page, item["title"], item["published"]) for page, item in zip(pages, items, strict=True)}
    at_page, alone = Counter(page for page, _, _ in stories), len(stories) == 1
    stamped = not alone and len({item["published"] for item in items}) == 1
    shared_ids = _shared([item["id"] for item in items], items)

    def traits(item: Item, page: str) -> Traits:
        # What a template gives may be another feed tomorrow, or the same one with another date in its query.
        source = digest(f"{entry.address}\n{item['source'] if '{{' in entry.address else ''}")
        own_link = bool(page) and at_page[page] == 1
        id = "" if item["id"] in shared_ids else _own_id(item["id"], page, own_link and not alone)
        link, path = (part and digest(part) for part in (page, page.partition("?")[0]))
        title, text = _plain(item["title"]), item["text"] and digest(item["text"])
        id = id and digest(f"{source}\n{id}")
        return Traits(source, id, link, path, title, item["published"] or "", text, own_link, alone, stamped)

    return list(map(traits, items, pages))


def _own_id(id: str, page: str, is_article: bool) -> str:
    """Empty if it only repeats the link. A fragment tells the entries of a page apart, but not those of an article."""
    if not id.startswith(("http://", "https://")):
        return id
    named, fragment = page_of(id), id.partition("#")[2]
    return "" if named == page and (is_article or not fragment) else f"{named}#{fragment}"


def keys_of(items: list[Item], entry: Entry) -> list[list[str]]:
    """Each item's key in the seen set as format 1 wrote it, and then the keys that other spellings of its link had."""
    shared_ids = _shared([item["id"] for item in items], items)

    def keys(own_url: str | None, item: Item) -> list[str]:
        if not item["url"] or isinstance(entry.source, Page | Calendar):  # the id changes, and the link does not
            title = item["title"] if item["id"] in shared_ids else ""
            return ["\n".join([entry.address, item["source"], item["id"], title])]
        urls = _spellings(item["url"]) if entry.source and entry.source.lists_stories else [canonical_url(item["url"])]
        return (urls if own_url else []) + [f"{url}\n{item['title']}" for url in urls]

    return [list(map(digest, keys(url, item))) for url, item in zip(own_urls(items), items, strict=True)]


def _spellings(url: str) -> list[str]:
    written, (place, _, query) = canonical_url(url), page_of(url).partition("?")
    queries = dict.fromkeys(f"?{one}" if one else "" for one in (urlsplit(written).query, query))
    parts = itertools.product(("https://", "http://"), ("", "www."), [place], ("", "/"), queries)
    return list(dict.fromkeys([written, *map("".join, parts)]))


def own_urls(items: list[Item]) -> list[str | None]:
    """None where there is no URL, or one that is shared: a changelog or a podcast may link every entry to one page."""
    urls = [canonical_url(item["url"]) if item["url"] else None for item in items]
    shared = _shared(urls, items)
    return [None if url in shared else url for url in urls]


def _shared(keys: Sequence[str | None], items: list[Item]) -> set[str | None]:
    titles = defaultdict(set)
    for key, item in zip(keys, items, strict=True):
        titles[key].add(item["title"])
    return {key for key in titles if len(titles[key]) > 1}
