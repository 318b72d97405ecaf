"""How events become items."""

from datetime import datetime

from runner.calendars.event import Event
from runner.content.items import Item, digest, make_item
from runner.content.text import clip, without_controls
from runner.content.values import shorten
from runner.sources.entries import web_address
from runner.sources.text import MAX_TEXT, MAX_TITLE, from_unknown


def event_item(event: Event, source: str) -> Item:
    """Each instance of a series has its own id, which changes when it is moved or renamed."""
    item = make_item(
        id=digest("\n".join([event.uid, event.start, event.end, event.title]))[:16],
        title=shorten(without_controls(event.title), MAX_TITLE) or "(no title)",
        source=source,
        url=web_address(event.url, ""),
        text=clip(from_unknown(event.description), MAX_TEXT),
    )
    location = shorten(without_controls(event.location), MAX_TITLE)
    return item | {"start": event.start, "end": event.end, "all_day": event.all_day, "location": location}


def by_start(item: Item) -> tuple[bool, float]:
    """All-day events come first."""
    start = datetime.fromisoformat(item["start"])
    return not item["all_day"], start.toordinal() if item["all_day"] else start.timestamp()
