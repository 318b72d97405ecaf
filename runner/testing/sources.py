"""A case's stand-ins for sources."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from runner.calendars.event import Event
from runner.content.items import Item, newest_first
from runner.engine.services import Sources
from runner.kinds.source import Source
from runner.language.stand_ins import Feeds, Outage, event_time, item_of, names_of
from runner.records.reading import ListedFeed, Reading
from runner.sources.calendar.items import by_start, event_item
from runner.sources.feed.spec import Feed
from runner.sources.page.spec import Link
from runner.sources.sql.items import row_items

StandIn = Sequence[dict[str, Any]] | Outage | Feeds
# Any other kind needs a stand-in wherever it points. Commits change with every merge, and OPML lists URLs.
_ELSEWHERE = re.compile(r"://|\$\{")


class SourceStandIns:
    def __init__(self, given: Mapping[str, StandIn]) -> None:
        self._given = given
        self.unused = dict.fromkeys(given)
        self.missing: list[str] = []
        self._articles: dict[str, str] = {}

    def read(self, real: Sources, node: str, sources: Sequence[Source], **options: Any) -> list[Reading]:
        readings, shared = [], self._given.get(node)
        for source in sources:
            if isinstance(source, Link):
                article = self._articles.get(source.link)  # with none, the item keeps the text that the case gave it
                readings.append(Reading([item_of({"title": "", "text": article}, "")] if article else []))
            elif key := next((name for name in names_of(source) if name in self._given and name != node), None):
                readings.append(self._reading(key, self._given[key], source, options["slot"]))
            elif shared is not None:
                readings.append(self._reading(node, shared, source, options["slot"]))
                shared = shared if isinstance(shared, Outage) else ()  # a node's items arrive once
            elif _is_in_the_repo(source):
                readings += real(node, [source], **options)
            else:
                label = next(iter(names_of(source)), source.key)
                self.missing.append(
                    f"The source {label!r} of {node!r} has no stand-in. Give its items or an error under `sources`."
                )
                readings.append(Reading(error="it has no stand-in"))
        return readings

    def _reading(self, key: str, stand_in: StandIn, source: Source, slot: datetime) -> Reading:
        self.unused.pop(key, None)
        if isinstance(stand_in, Outage):
            return Reading(error=stand_in.error)
        if isinstance(stand_in, Feeds):
            feeds = [(name, Feed(name=name, feed=name), listed) for name, listed in stand_in.feeds.items()]
            return Reading(
                feeds=[ListedFeed(name, name, self._reading(key, listed, feed, slot)) for name, feed, listed in feeds]
            )
        if source.counted_as == "row":
            return Reading(row_items(stand_in, source.name or key))
        if not all("title" in fields for fields in stand_in):
            self.missing.append(f"Each item of the stand-in {key!r} needs a `title`.")
            return Reading(error="its stand-in is not a list of items")
        if source.counted_as == "event":
            return Reading(sorted((_event(fields, source.name or key, slot) for fields in stand_in), key=by_start))
        items = [item_of(fields, source.name or key) for fields in stand_in]
        self._articles |= {item["url"]: item.pop("full_text") for item in items if "full_text" in item}
        return Reading(newest_first(items))


def _is_in_the_repo(source: Source) -> bool:
    address = getattr(source, source.key)
    return source.is_repeatable and not (isinstance(address, str) and _ELSEWHERE.search(address))


def _event(fields: dict[str, Any], source: str, slot: datetime) -> Item:
    """With no `start` it takes the whole of the case's day."""
    start = event_time(fields["start"], slot.date()) if "start" in fields else slot.date()
    day = start.date() if isinstance(start, datetime) else start
    end = event_time(fields["end"], day) if "end" in fields else start
    if isinstance(start, datetime):
        moments = (one if isinstance(one, datetime) else datetime.combine(one, time()) for one in (start, end))
        times = [one.replace(tzinfo=one.tzinfo or slot.tzinfo).astimezone(slot.tzinfo).isoformat() for one in moments]
    else:
        times = [str(start), str(date.fromordinal(max(end.toordinal(), start.toordinal() + 1)))]
    details = (fields.get(name) or "" for name in ("location", "text", "url", "id"))
    event = Event(fields["title"], times[0], times[1], not isinstance(start, datetime), *details)
    item = event_item(event, fields.get("source", source))
    return item | {key: value for key, value in fields.items() if key not in item}
