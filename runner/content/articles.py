"""The main text of a web page. Nothing here uses the network."""

import logging
import re
import threading
import warnings
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from runner.content.text import clip, decode_text, without_controls
from runner.content.values import shorten
from runner.core.errors import RunError
from runner.core.times import now, parse_time

MAX_BYTES = 5_000_000
"""Limit: A web page is not read if it has more than {:size} or {MAX_ELEMENTS} elements. This holds for the `web_fetch`
tool too.
"""
MAX_ELEMENTS = 30_000
MAX_TEXT = 100_000
"""Limit: At most {} characters of text are taken from a web page."""
MAX_TITLE = 300
# An article may speak of these things, but a page that stands in for one says little else.
_CHALLENGE_TEXT = 800
_LOGIN_TEXT = 400

_FIRST_TAG = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+)?([\w:]+)[\s/>]", re.IGNORECASE | re.S)
_DOCUMENT = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_NOT_A_PAGE = re.compile(r"(?:\w+:)?(?:rss|feed|rdf|opml|svg|urlset|sitemapindex)", re.IGNORECASE)
_CHALLENGE = re.compile(
    r"^(?:just a moment|one moment, please|attention required|access denied|robot check|security check)\W*(?:$|\|)"
    r"|checking (?:your browser|if the site connection)|enable javascript and cookies|unusual traffic from your"
    r"|(?:verif\w+|confirm|prove|sure) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|are you a (?:robot|human)|(?:complete|solve) the captcha|pardon our interruption|you have been blocked",
    re.IGNORECASE | re.MULTILINE,
)
_LOGIN = re.compile(
    r"^(?:sign|log)[ -]?in\W*(?:$|[|·–—-]|to |required)"
    r"|please (?:sign|log)[ -]?in|(?:sign|log)[ -]?in to (?:cont|read)",
    re.IGNORECASE | re.MULTILINE,
)
_NEEDS_SCRIPTS = re.compile(r"(?:enable|turn on|requires?) javascript|javascript is (?:required|disabled)", re.I)
_importing = threading.Lock()


@dataclass(frozen=True)
class Article:
    title: str
    """Empty if the page has none."""
    text: str
    published: datetime | None


def extract(body: bytes, url: str, charset: str | None) -> Article:
    """Plain text passes through. Raises a RunError whose message is a lower-case clause, without the URL."""
    if len(body) > MAX_BYTES:
        raise _unreadable(f"the page is larger than {MAX_BYTES / 1e6:g} MB")
    if body.startswith(b"%PDF-"):
        raise _unreadable("it is a PDF, not a web page")
    decoded = decode_text(body, charset)
    start = decoded[:2000]
    if len(start) - len(without_controls(start)) > max(2, len(start) // 50):
        raise _unreadable("it is not a web page or plain text")
    text = without_controls(decoded).replace("\r\n", "\n").strip()
    if not text:
        raise _unreadable("it is empty")
    first = _FIRST_TAG.match(text[:20_000])
    if first and _NOT_A_PAGE.fullmatch(first[1]):
        raise _unreadable("it is a feed or other XML, not a web page")
    if re.match(r'\{\s*"|\[\s*[{"]', text):
        raise _unreadable("it is JSON, not a web page")
    if first or (_DOCUMENT.search(text[:300]) and "</html>" in text[-300:].lower()):
        return _from_html(text, url)
    return Article("", clip(text, MAX_TEXT), None)


def _from_html(markup: str, url: str) -> Article:
    library = _trafilatura()
    tree = library.load_html(markup if _DOCUMENT.search(markup[:20_000]) else f"<html><body>{markup}</body></html>")
    tree = tree if tree is not None else library.load_html(f"<html>{markup}")
    if tree is None:
        raise _unreadable("the page has no main text")
    if tree.xpath("count(//*)") > MAX_ELEMENTS:
        raise _unreadable(f"the page has more than {MAX_ELEMENTS:,} elements")
    tab = tree.findtext(".//title") or ""
    # Only a date that the page declares: a wider search takes any year that it mentions.
    dates = {"extensive_search": False, "outputformat": "%Y-%m-%dT%H:%M:%S%z", "max_date": now() + timedelta(days=1)}
    found = library.bare_extraction(
        tree, url=url or None, include_comments=False, with_metadata=True, date_extraction_params=dates
    )
    text = clip(found.text or "", MAX_TEXT) if found else ""
    said = f"{tab.strip()}\n{text}"
    if len(text) < _CHALLENGE_TEXT and _CHALLENGE.search(said):
        raise _unreadable("it is a challenge page that keeps programs out")
    if len(text) < _LOGIN_TEXT and not tree.xpath("//article[not(.//input)]//p"):
        if _LOGIN.search(said) or tree.xpath("//input[translate(@type, 'PASWORD', 'pasword') = 'password']"):
            raise _unreadable("it is a login page")
        if _NEEDS_SCRIPTS.search(text):
            raise _unreadable("the page shows its text only with JavaScript")
    if not text:
        raise _unreadable("the page has no main text")
    return Article(shorten(without_controls(found.title or tab), MAX_TITLE), text, _moment(found.date))


def _trafilatura() -> Any:
    for name in ("trafilatura", "htmldate", "courlan"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)  # they log URLs
    with _importing, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is not used, misses a SOCKS library
        import trafilatura
    return trafilatura


def _moment(written: str | None) -> datetime | None:
    try:
        return parse_time(written or "")
    except ValueError:
        return None


def _unreadable(reason: str) -> RunError:
    return RunError("source", reason)
