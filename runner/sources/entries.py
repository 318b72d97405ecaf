"""What every feed format is read into, and how that becomes an item."""

from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from runner.content.items import UNREAD_DATE, Item, canonical_url, digest, make_item
from runner.content.text import clip, without_controls
from runner.content.values import plural, shorten
from runner.records.reading import Reading
from runner.sources.context import Unreadable
from runner.sources.dates import means_no_date, read_date
from runner.sources.text import MAX_TEXT, MAX_TITLE

_TITLE_FROM_TEXT = 100


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`title` and `text` are plain. `links` and `dates` are as written, the best first."""

    id: str = ""
    title: str = ""
    links: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Channel:
    title: str
    home: str
    entries: list[Entry]
    warnings: list[str] = field(default_factory=list)


def entry_item(entry: Entry, source: str, base: str) -> Item | None:
    """None for an entry with nothing to show."""
    url = next(filter(None, (web_address(link, base) for link in entry.links)), None)
    text = clip(entry.text, MAX_TEXT)
    title = shorten(without_controls(entry.title), MAX_TITLE) or shorten(text, _TITLE_FROM_TEXT) or url
    if not title:
        return None
    # The date stays out of a made-up id, since some feeds stamp every entry with the time of the request.
    made_up = canonical_url(url) if url else digest(f"{title}\n{text}")[:16]
    id = without_controls(entry.id).strip() or made_up
    published = next(filter(None, map(read_date, entry.dates)), None)
    item = make_item(id=id, title=title, source=source, url=url, published=published, text=text)
    unread = [] if published else [date for date in entry.dates if not means_no_date(date)]
    return item | {UNREAD_DATE: shorten(without_controls(unread[0]), 60)} if unread else item


def reading_of(read: list[Item | None], warnings: list[str], fix: str = "") -> Reading:
    items = [item for item in read if item]
    if read and not items:
        raise Unreadable(f"none of its items has a title, text or link{fix}")
    lost = len(read) - len(items)
    skipped = [f"skipped {plural(lost, 'item')} with no readable title, text or link"] if lost else []
    return Reading(items, warnings=warnings + skipped)


def web_address(link: str, base: str) -> str | None:
    """An absolute http or https URL, or None."""
    if not (link := without_controls(link).strip()):
        return None
    try:
        url = urlsplit(urljoin(base, link))
    except ValueError:
        return None
    return url.geturl().replace(" ", "%20") if url.scheme in ("http", "https") and url.hostname else None
