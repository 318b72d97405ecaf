import threading
from urllib.parse import urlsplit

from runner.content import articles
from runner.content.items import digest, make_item
from runner.content.text import clip
from runner.content.values import shorten
from runner.records.reading import Reading
from runner.security.secrets import redact_error
from runner.sources.context import Context
from runner.sources.entries import web_address
from runner.sources.page.spec import Link, Page
from runner.sources.places import download, is_url, load, origin, public_only

MAX_TEXT = 20_000
"""Limit: The text of a `page` item, or of an article that `full_text` reads, is cut at {} characters."""
_ACCEPT = {"accept": "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.5"}
# Extraction is all computing, so more at once would only use more memory and finish none by the deadline.
_extracting = threading.Semaphore(2)


def read(source: Page, context: Context) -> Reading:
    document = load(source.page, {**_ACCEPT, **source.headers}, context)
    article = _extract(document.body, document.base, document.charset, context)
    # No date: a page keeps its first one when it is edited, and `since` would hide every change.
    item = make_item(
        id=digest(article.text),
        title=article.title or shorten(article.text.partition("\n")[0], 100),
        source=source.name or document.label,
        url=_shareable(source.page),
        text=clip(article.text, MAX_TEXT),
    )
    return Reading([item])


def read_link(source: Link, context: Context) -> Reading:
    at_home = is_url(source.home) and origin(source.link) == origin(source.home)
    guarded = public_only(context, source.home) if at_home else public_only(context)
    reply = download(source.link, _ACCEPT, guarded, articles.MAX_BYTES)
    article = _extract(reply.body, reply.url, reply.charset, context)
    text = clip(article.text, MAX_TEXT)
    return Reading([make_item(id=source.link, title=article.title, source="", text=text)])


def _extract(body: bytes, url: str, charset: str | None, context: Context) -> articles.Article:
    with _extracting:
        context.deadline.check()
        return articles.extract(body, url, charset)


def _shareable(address: str) -> str | None:
    """The address as a link, unless a secret is part of it."""
    if not (url := web_address(address, "")):
        return None
    parts = urlsplit(url)
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return url if redact_error(url) == url else None
