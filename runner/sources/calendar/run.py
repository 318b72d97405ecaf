import re
from dataclasses import replace
from urllib.parse import urlsplit

from runner.calendars.reading import events_on
from runner.content.text import without_controls
from runner.content.values import shorten
from runner.records.reading import Reading
from runner.sources.calendar.items import by_start, event_item
from runner.sources.calendar.spec import Calendar
from runner.sources.context import Context
from runner.sources.places import is_url, load

_WEBCAL = re.compile(r"^\s*webcals?://", re.IGNORECASE)
_FOLD = re.compile(rb"\r*\n[ \t]")
_SHORTEST_PRIVATE_PATH = 16


def read(source: Calendar, context: Context) -> Reading:
    address = _WEBCAL.sub("https://", source.calendar)
    document = load(address, {"accept": "text/calendar, */*;q=0.8", **source.headers}, context)
    # Lines are joined before they are decoded, since some programs fold them in the middle of a character.
    text = replace(document, body=_FOLD.sub(b"", document.body)).text
    today = context.slot.date()
    found = events_on(_without(address, text), today, today, str(context.slot.tzinfo), context.deadline)
    name = source.name or shorten(without_controls(found.name), 100) or "calendar"
    items = [event_item(event, name) for event in found.events]
    return Reading(sorted(items, key=by_start), warnings=found.warnings)


def _without(address: str, text: str) -> str:
    """A calendar may repeat its own address under any scheme, and the path is all that keeps it private."""
    if not is_url(address):
        return text
    url = urlsplit(address.strip())
    private = url.path + (f"?{url.query}" if url.query else "")
    return text.replace(private, "/") if len(private) >= _SHORTEST_PRIVATE_PATH else text
