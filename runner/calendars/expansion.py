"""Works out the instances of a calendar's events. One series that is wrong costs only itself."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from runner.calendars import rules
from runner.calendars.event import Agenda, Event, NotACalendar
from runner.content.text import without_controls
from runner.content.values import plural, shorten

MAX_EVENTS = 10_000
"""Limit: A `calendar` source fails if its day has more than {} events. A calendar under `except` may have as many in a
year.
"""
_DAY = timedelta(days=1)
_WRONG = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
# Spaces at the end of a line count only if the next line continues it.
_LINE_END = re.compile(r"(?<![ \t])[ \t]++(?:\n(?![ \t])|\Z)")


def expand(text: str, first: date, last: date, zone: ZoneInfo) -> Agenda:
    calendars = _parse(text)
    events: list[Event] = []
    lost: dict[str, list[str]] = defaultdict(list)
    guessed, read = set(), 0
    for calendar in calendars:
        for series in _series(calendar):
            try:
                found = list(_instances(series, calendar, first, last, zone))
            except _WRONG as error:
                endless = isinstance(error, rules.Endless)
                why = "a rule that repeats too often or never" if endless else "a date or rule that cannot be read"
                lost[why].append(_text(series[0], "SUMMARY"))
                continue
            read += 1
            events += found
            guessed |= set(_unknown_zones(series) if found else ())
            if len(events) > MAX_EVENTS:
                raise NotACalendar(f"it has more than {MAX_EVENTS:,} events on these days")
    skipped = [
        f"skipped {plural(len(titles), 'event')} with {why}, such as {_quoted(titles[0])}"
        for why, titles in lost.items()
    ]
    if skipped and not read:
        raise NotACalendar("; ".join(skipped))
    unknown = [f"the zone {_quoted(name)} is not known, so its times were taken as local" for name in sorted(guessed)]
    return Agenda(_text(calendars[0], "X-WR-CALNAME"), events, skipped + unknown[:3])


def _parse(text: str) -> list[Any]:
    if not text.lstrip().upper().startswith("BEGIN:VCALENDAR"):
        raise NotACalendar("it is not an iCalendar file: use the address that ends in .ics" if text else "it is empty")
    if text.upper().count("BEGIN:VCALENDAR") > text.upper().count("END:VCALENDAR"):
        raise NotACalendar("it is cut off before END:VCALENDAR")
    text = _LINE_END.sub("\n", re.sub(r"\r++\n?", "\n", text))
    try:
        # Bytes, since text could be taken for a path.
        calendars = icalendar.Calendar.from_ical(text.encode(errors="replace"), multiple=True)
    except _WRONG:
        calendars = []
    if not calendars:
        raise NotACalendar("it is not valid iCalendar")
    return calendars


def _series(calendar: Any) -> list[list[Any]]:
    """Each event with its moved instances."""
    by_uid = defaultdict(list)
    for event in () if _text(calendar, "METHOD").upper() == "CANCEL" else calendar.walk("VEVENT"):
        by_uid[_text(event, "UID") or id(event)].append(event)
    return list(by_uid.values())


def _instances(series: list[Any], calendar: Any, first: date, last: date, zone: ZoneInfo) -> Iterator[Event]:
    if (main := [event for event in series if "RECURRENCE-ID" not in event]) and all(map(_is_cancelled, main)):
        return
    alone = icalendar.Calendar()
    if home := _text(calendar, "X-WR-TIMEZONE"):
        alone["X-WR-TIMEZONE"] = home
    for event in series:
        for rule in filter(None, _all(event, "RRULE")):
            rules.check(rule, event["DTSTART"].dt, last + _DAY)
            rules.mend_until(rule, event["DTSTART"].dt)
        alone.add_component(event)
    opens, closes = (_instant(day, zone) for day in (first, last + _DAY))
    # The span is wide, so that only the lines below say which day a date or a time with no zone falls on.
    instances: list[Any] = recurring_ical_events.of(alone).between(opens - _DAY, closes + _DAY)
    for event in instances:
        start, end = event["DTSTART"].dt, event["DTEND"].dt
        if isinstance(start, datetime) and _is_outlooks_whole_day(event):
            start, end = start.date(), end.date()
        all_day = not isinstance(start, datetime)
        if all_day:
            end = max(end, start + _DAY)
        begins, ends = _instant(start, zone), _instant(end, zone)
        if begins < closes and (ends > opens or begins >= opens) and not _is_cancelled(event):
            start, end = (start, end) if all_day else (begins.astimezone(zone), ends.astimezone(zone))
            details = (_text(event, name) for name in ("LOCATION", "DESCRIPTION", "URL", "UID"))
            yield Event(_text(event, "SUMMARY"), start.isoformat(), end.isoformat(), all_day, *details)


def _instant(moment: date, zone: ZoneInfo) -> datetime:
    """In UTC, where the hour that a change of clocks repeats compares correctly."""
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def _is_cancelled(event: Any) -> bool:
    return _text(event, "STATUS").upper() == "CANCELLED"


def _is_outlooks_whole_day(event: Any) -> bool:
    return _text(event, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE" and event["DTSTART"].dt.time() == time()


def _unknown_zones(series: list[Any]) -> Iterator[str]:
    for start in (event["DTSTART"] for event in series):
        if isinstance(start.dt, datetime) and not start.dt.tzinfo and "TZID" in start.params:
            yield str(start.params["TZID"])


def _all(component: Any, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _text(component: Any, name: str) -> str:
    return str(next(iter(_all(component, name)), "")).strip()


def _quoted(text: str) -> str:
    return repr(shorten(without_controls(text), 60))
