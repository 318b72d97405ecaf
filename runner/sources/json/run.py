import re
from dataclasses import replace
from typing import Any
from urllib.parse import urldefrag, urlsplit

from runner.core.errors import RunError
from runner.net import http
from runner.records.reading import Reading
from runner.sources.context import Context
from runner.sources.entries import reading_of, web_address
from runner.sources.json.records import record_item, records_of, unmatched
from runner.sources.json.spec import Json
from runner.sources.places import Document, load, origin, public_only
from runner.sources.reader import slightly_before

MAX_PAGES = 20
"""Limit: A `json` source reads up to {} pages, which together may be as large as one reply. It then stops, with a
warning.
"""
_ACCEPT = {"accept": "application/json, */*;q=0.5"}
_LINK = re.compile(r'<([^<>]*)>((?:[^<"]|"[^"]*")*)')
_RELATION = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))', re.IGNORECASE)


def read(source: Json, context: Context) -> Reading:
    first = load(source.json, {**_ACCEPT, **source.headers}, context)
    # A page that never ends must leave time to hand over the ones before it.
    records, warnings = _all_pages(first, source, replace(context, deadline=slightly_before(context.deadline)))
    items = [record_item(record, source.fields_, source.name or first.label, first.base) for record in records]
    reading = reading_of(items, warnings + unmatched(records, source.fields_), ": set `fields`")
    # Pages overlap when something is added between two requests.
    return replace(reading, items=list({(one["id"], one["title"], one["url"]): one for one in reading.items}.values()))


def _all_pages(first: Document, source: Json, context: Context) -> tuple[list[Any], list[str]]:
    page, records = first, records_of(first.text, source.items)
    visited, size, number = {page.url}, len(page.body), 1
    while len(records) < source.wanted and (url := _next(page)) and url not in visited:
        if number == MAX_PAGES or size > http.MAX_BYTES:
            return records, [f"it has more than the {number} pages that were read"]
        number += 1
        try:
            page = _follow(url, source, public_only(context, source.json, first.url))
            if page.url in visited:
                break
            records += records_of(page.text, source.items)
        except RunError as error:
            reason = "the time ran out" if error.kind == "timeout" else error.message
            return records, [f"page {number} could not be read ({reason}), so items may be missing"]
        visited |= {url, page.url}
        size += len(page.body)
    return records, []


def _next(page: Document) -> str | None:
    for target, parameters in _LINK.findall(page.links):
        relation = _RELATION.search(parameters)
        if relation and "next" in (relation[1] or relation[2] or "").lower().split():
            return urldefrag(web_address(target, page.url) or "").url or None
    return None


def _follow(url: str, source: Json, context: Context) -> Document:
    if origin(url) != origin(source.json):
        return load(url, _ACCEPT, context)
    with_password = urlsplit(url)._replace(netloc=urlsplit(source.json.strip()).netloc).geturl()
    return load(with_password, {**_ACCEPT, **source.headers}, context)
