"""The `feed` source."""

import re
from urllib.parse import unquote, urlsplit

from runner.base.articles import decode_text, printable
from runner.base.reading import Reading
from runner.base.values import plural, shorten
from runner.kinds.sources import Feed
from runner.sources.context import Context, Unreadable
from runner.sources.entries import Channel, entry_item
from runner.sources.feed_json import parse_json_feed
from runner.sources.feed_xml import parse_xml_feed
from runner.sources.places import Document, is_url, load

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)")


def read_feed(source: Feed, context: Context) -> Reading:
    document = load(source.feed, {"accept": _ACCEPT, **source.headers}, context)
    channel = _parse(document)
    name = source.name or _title(channel, source) or document.label
    read = [entry_item(entry, name, document.base or channel.home) for entry in channel.entries]
    items = [item for item in read if item]
    if read and not items:
        raise Unreadable("none of its items has a title, text or link")
    lost = len(read) - len(items)
    skipped = [f"skipped {plural(lost, 'item')} with no readable title, text or link"] if lost else []
    return Reading(items, warnings=channel.warnings + skipped)


def _parse(document: Document) -> Channel:
    declared = _DECLARED_ENCODING.search(document.body[:1000])
    text = decode_text(document.body, declared[1].decode() if declared else None, document.charset).strip()
    if not text:
        raise Unreadable("it is empty")
    return parse_json_feed(text) if text.startswith(("{", "[")) else parse_xml_feed(text)


def _title(channel: Channel, source: Feed) -> str:
    """Empty if it repeats the request, as the titles of some generated feeds do."""
    private = list(source.headers.values())
    if is_url(source.feed):
        url = urlsplit(source.feed.strip())
        private += [url.path, url.query, url.username or "", url.password or ""]
    if any(len(part) >= 4 and unquote(part) in unquote(channel.title) for part in private):
        return ""
    return shorten(printable(channel.title), 100)
