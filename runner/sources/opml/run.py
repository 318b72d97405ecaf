import re
from dataclasses import replace
from functools import partial
from html.parser import HTMLParser

from runner.content.values import shorten
from runner.records.reading import ListedFeed, Reading
from runner.sources.context import Context, Unreadable
from runner.sources.entries import web_address
from runner.sources.feed.run import read as read_feed
from runner.sources.feed.spec import Feed
from runner.sources.feed.xml_feed import mend, root_of
from runner.sources.opml.spec import Opml
from runner.sources.places import is_url, load, locate, public_only
from runner.sources.reader import read_together, slightly_before
from runner.sources.text import from_unknown

MAX_FEEDS = 1_000
"""Limit: An `opml` source fails if its file lists more than {} feeds."""
_INSTEAD = {"html": "it is a web page, not OPML", None: "it is not OPML"}


def read(source: Opml, context: Context) -> Reading:
    document = load(source.opml, source.headers, context)
    if not (text := mend(document.text)):
        raise Unreadable("it is empty")
    kind, root = root_of(text)
    if kind != "opml" or not root:
        raise Unreadable(_INSTEAD.get(kind, "it is a feed, not OPML: write `feed` for `opml`"))
    outlines = _Outlines()
    outlines.feed(text[root.start() :])
    if not outlines.names:
        raise Unreadable("it lists no feeds: none of its outlines has an xmlUrl")
    inner = replace(context, deadline=slightly_before(context.deadline))
    if document.base:
        inner = public_only(inner, source.opml, document.url)
    else:  # only a list in the repo has paths, which are relative to it
        inner = replace(inner, folder=locate(source.opml, context).parent)
    feeds = [
        Feed(name=name, feed=(document.base and web_address(address, document.base)) or address)
        for address, name in outlines.names.items()
    ]
    readings = read_together([partial(_read, feed, bool(document.base), inner) for feed in feeds], inner.deadline)
    cut_off = [] if re.search(r"(?i)</opml\s*>", text) else ["the list is cut off, so feeds may be missing"]
    listed = [ListedFeed(feed.name, feed.feed, reading) for feed, reading in zip(feeds, readings, strict=True)]
    return Reading(warnings=cut_off, feeds=listed)


def _read(feed: Feed, from_the_web: bool, context: Context) -> Reading:
    if from_the_web and not is_url(feed.feed):
        raise Unreadable("only http and https addresses can be read")
    return read_feed(feed, context)


class _Outlines(HTMLParser):
    """Not an XML parser, since exports often are not XML, and differ in the case of `xmlUrl`."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, str] = {}
        """By address: a feed may be filed in two folders."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value.strip() for key, value in attrs if value}
        if tag == "outline" and (address := given.get("xmlurl")):
            # Some readers name a feed by its address, which may hold a key.
            names = (given[key] for key in ("text", "title") if given.get(key) and "://" not in given[key])
            self.names.setdefault(address, shorten(from_unknown(next(names, "")), 100))
            if len(self.names) > MAX_FEEDS:
                raise Unreadable(f"it lists more than {MAX_FEEDS:,} feeds")
