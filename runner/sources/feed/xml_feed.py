"""RSS and Atom. Common faults are mended first, since feedparser's fallback garbles `AT&T` and can raise."""

import html
import re
from html.entities import html5
from io import BytesIO
from typing import Any

from runner.content.text import without_controls
from runner.sources.context import Unreadable
from runner.sources.entries import Channel, Entry
from runner.sources.text import from_html, from_unknown

_FAULT = re.compile(
    r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|(?P<comment><!--.*?(?:-->|\Z))"
    r"|&(?:#(?P<decimal>[0-9]{1,7});|#[xX](?P<hex>[0-9A-Fa-f]{1,6});|(?P<name>\w{1,32};))?"
    r"|<(?![^\W\d]|[/?!])",
    re.DOTALL,
)
_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|rdf|opml|html)(?:\s[^<>]*)?>", re.IGNORECASE)
_PAGE = re.compile(r"<(?:!doctype html|head|body|form|div|script|meta|h1|p)\b", re.IGNORECASE)
_ENTRY_START = re.compile(r"(?=<(?:\w+:)?(?:item|entry)[\s>])")
_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.IGNORECASE)
_MAX_ROOT_TAG = 5_000
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def parse_xml_feed(text: str) -> Channel:
    text = mend(text)
    kind, root = root_of(text)
    if kind == "html":
        raise Unreadable("it is a web page, not a feed")
    if kind == "opml":
        raise Unreadable("it is an OPML list of feeds, not a feed")
    if not root or len(root[0]) > _MAX_ROOT_TAG:
        raise Unreadable("it is not RSS, Atom or JSON Feed")
    text = text[root.start() :]  # with the document type gone, no entity can expand or name a file
    whole, atom = _parse(text), kind == "feed"
    if whole and not whole.bozo:
        entries, warnings = whole.entries, []
    else:  # one at a time, so that an open tag cannot swallow the entries after it
        head, *parts = _ENTRY_START.split(text)
        whole = _parse(head)
        entries = [parsed.entries[0] if (parsed := _parse(root[0] + part)) and parsed.entries else {} for part in parts]
        warnings = [] if _END.search(parts[-1] if parts else head) else ["the feed is cut off, so items may be missing"]
        if warnings and not entries:
            raise Unreadable("the feed is cut off before its first item")
    feed = whole.feed if whole else {}
    return Channel(
        title=_plain(feed.get("title_detail"), atom),
        home=_string(feed.get("link")),
        entries=[_entry(dict(entry), atom) for entry in entries],
        warnings=warnings,
    )


def root_of(text: str) -> tuple[str | None, re.Match[str] | None]:
    """The kind of document, such as `rss` or `html`, and its first tag."""
    root = _ROOT.search(text)
    return root[1].lower() if root else "html" if _PAGE.search(text) else None, root


def mend(text: str) -> str:
    """XML with no bare `&` or `<`, HTML entity, forbidden character, comment or CDATA section."""
    mended = _FAULT.sub(_mended, without_controls(text.translate(_WINDOWS_1252)))
    # Some publishers write an emoji as the references to its two UTF-16 halves.
    return without_controls(
        mended.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_WINDOWS_1252)
    )


def _mended(fault: re.Match[str]) -> str:
    if fault["comment"]:
        return ""
    if fault["cdata"] is not None:
        return html.escape(fault["cdata"])
    if fault["decimal"] or fault["hex"]:
        code = int(fault["decimal"]) if fault["decimal"] else int(fault["hex"], 16)
        return html.escape(chr(code)) if code < 0x110000 else ""
    return html.escape(html5.get(fault["name"] or "", fault[0]))


def _parse(text: str) -> Any:
    import feedparser

    try:
        # Given bytes, feedparser would try them as a file name. Given a base, it would put that into ids.
        return feedparser.parse(BytesIO(text.encode()), sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError, ArithmeticError):
        return None  # its handlers trust the shape of extensions; the caller counts the entry as lost


def _entry(entry: dict[str, Any], atom: bool) -> Entry:
    id = _string(entry.get("id"))
    links = [_string(link.get("href")) for link in _records(entry.get("links")) if link.get("rel") == "alternate"]
    # feedparser gives any id as the link. Only an RSS guid that does not deny it is one.
    if (link := _string(entry.get("link"))) != id or link in links:
        links.insert(0, link)
    if not atom and (link == id or entry.get("guidislink")) and id.startswith(("http://", "https://", "/")):
        links.append(id)
    bodies = [*_records(entry.get("content")), entry.get("summary_detail") or {"value": entry.get("summary")}]
    return Entry(
        id=id,
        title=_plain(entry.get("title_detail"), atom),
        links=tuple(links),
        dates=tuple(_string(entry.get(key)) for key in ("published", "updated", "created")),
        text=max((_plain(body, atom=False) for body in bodies), key=len),
    )


def _plain(detail: Any, atom: bool) -> str:
    """Atom says whether its text is HTML. RSS leaves that to be guessed."""
    if not isinstance(detail, dict):
        return ""
    value = _string(detail.get("value"))
    if "html" in detail.get("type", ""):
        return from_html(value)
    return value if atom else from_unknown(value)


def _records(value: object) -> list[dict[str, Any]]:
    """feedparser files an unknown element under its own name, so any key may hold anything."""
    return [record for record in value if isinstance(record, dict)] if isinstance(value, list) else []


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""
