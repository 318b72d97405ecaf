"""Events as a list with their times, in the zone of the run's slot."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from runner.content.items import Item
from runner.content.markdown import literal
from runner.content.values import Value
from runner.nodes.brief.stories import linked
from runner.nodes.brief.tables import cell


def is_event(item: Item) -> bool:
    return "all_day" in item and _parsed(item.get("start")) is not None


def agenda(events: Sequence[Item], slot: datetime) -> str:
    """All-day events lead their day."""
    in_order = sorted(events, key=lambda event: (_span(event, slot)[0].timestamp(), not event["all_day"]))
    return "\n".join(f"- {entry(event, slot)}" for event in in_order)


def entry(event: Item, slot: datetime) -> str:
    when = (_days if event["all_day"] else _hours)(*_span(event, slot), slot.date())
    parts = linked(cell(event["title"]), event["url"]), literal(cell(event.get("location")))
    return f"**{when}** {' · '.join(filter(None, parts))}".rstrip()


def _parsed(value: Value) -> datetime | None:
    try:
        return datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None


def _span(event: Item, slot: datetime) -> tuple[datetime, datetime]:
    def local(moment: datetime) -> datetime:
        floating = event["all_day"] or not moment.tzinfo
        return moment.replace(tzinfo=slot.tzinfo) if floating else moment.astimezone(slot.tzinfo)

    start = datetime.fromisoformat(event["start"])
    return local(start), local(_parsed(event.get("end")) or start)


def _days(start: datetime, end: datetime, today: date) -> str:
    first = start.date()
    last = max(first, end.date() - timedelta(days=1))  # as in iCalendar, the end is the day after
    if first <= today <= last:
        return "All day" if last == today else f"All day, until {_day(last)}"
    return f"{_day(first)}, all day" if first == last else f"{_day(first)} – {_day(last)}"


def _hours(start: datetime, end: datetime, today: date) -> str:
    opening = f"{start:%H:%M}" if start.date() == today else f"{_day(start)} {start:%H:%M}"
    if end.timestamp() <= start.timestamp():
        return opening
    if (end - timedelta(seconds=1)).date() == start.date():
        return f"{opening}–{end:%H:%M}"
    return f"{opening} – {_day(end)} {end:%H:%M}"


def _day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"
