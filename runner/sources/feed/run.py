from urllib.parse import unquote, urlsplit

from runner.content.text import without_controls
from runner.content.values import plural, shorten
from runner.records.reading import Reading
from runner.sources.context import Context, Unreadable
from runner.sources.entries import Channel, entry_item, reading_of
from runner.sources.feed.json_feed import parse_json_feed
from runner.sources.feed.spec import Feed
from runner.sources.feed.xml_feed import parse_xml_feed
from runner.sources.places import is_url, load

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"


def read(source: Feed, context: Context) -> Reading:
    document = load(source.feed, {"accept": _ACCEPT, **source.headers}, context)
    if not (text := document.text):
        raise Unreadable("it is empty")
    channel = parse_json_feed(text) if text.startswith(("{", "[")) else parse_xml_feed(text)
    name = source.name or _title(channel, source) or document.label
    items = [entry_item(entry, name, document.base or channel.home) for entry in channel.entries]
    garbled = sum("\ufffd" in item["title"] for item in items if item)
    warning = f"it is not in the encoding that it names, so characters were lost from {plural(garbled, 'title')}"
    return reading_of(items, channel.warnings + [warning] * bool(garbled))


def _title(channel: Channel, source: Feed) -> str:
    """Empty if it repeats the request, as the titles of some generated feeds do."""
    private = list(source.headers.values())
    if is_url(source.feed):
        url = urlsplit(source.feed.strip())
        private += [url.path, url.query, url.username or "", url.password or ""]
    if any(len(part) >= 4 and unquote(part) in unquote(channel.title) for part in private):
        return ""
    return shorten(without_controls(channel.title), 100)
