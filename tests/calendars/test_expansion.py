from datetime import date
from zoneinfo import ZoneInfo

import pytest

from runner.calendars.event import NotACalendar
from runner.calendars.expansion import expand

DAILY = "UID:a|DTSTART;TZID=Europe/Oslo:20260105T090000|DURATION:PT1H|RRULE:FREQ=DAILY"
MOVED = "UID:a|RECURRENCE-ID;TZID=Europe/Oslo:202603{}T090000|DTSTART:202603{}T140000Z|DURATION:PT1H"
NINE = ("2026-03-02T09:00:00+01:00", "2026-03-02T10:00:00+01:00")
THREE = ("2026-03-02T15:00:00+01:00", "2026-03-02T16:00:00+01:00")


def agenda(*events, day="2026-03-02"):
    text = "|".join(["BEGIN:VCALENDAR", *(f"BEGIN:VEVENT|{event}|END:VEVENT" for event in events), "END:VCALENDAR"])
    return expand(text.replace("|", "\r\n"), date.fromisoformat(day), date.fromisoformat(day), ZoneInfo("Europe/Oslo"))


def times(*events, **options):
    found = agenda(*events, **options)
    assert found.warnings == []
    return sorted((event.start, event.end) for event in found.events)


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([DAILY], [NINE]),
        ([f"{DAILY};UNTIL=20260302"], [NINE]),
        ([f"{DAILY};UNTIL=20260301"], []),
        ([f"{DAILY};COUNT=3"], []),
        ([DAILY.replace("DAILY", "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1")], [NINE]),
        ([f"{DAILY}|EXDATE:20260302T080000Z"], []),
        ([DAILY, MOVED.format("02", "02")], [THREE]),
        ([DAILY, MOVED.format("02", "09")], []),
        ([DAILY, MOVED.format("09", "02")], [NINE, THREE]),
        ([DAILY, MOVED.format("02", "02") + "|STATUS:CANCELLED"], []),
        ([f"{DAILY}|STATUS:CANCELLED", MOVED.format("02", "02")], []),
        (["DTSTART:20260302T090000|DTEND:20260302T100000"], [NINE]),
        (["DTSTART;TZID=Pacific Standard Time:20260302T000000|DURATION:PT1H"], [NINE]),
        (["DTSTART;VALUE=DATE:20260302"], [("2026-03-02", "2026-03-03")]),
        (["DTSTART;VALUE=DATE:20260301", "DTSTART;VALUE=DATE:20260303"], []),
        (["DTSTART;VALUE=DATE:20260220|DTEND;VALUE=DATE:20260305"], [("2026-02-20", "2026-03-05")]),
        (["DTSTART:20260302T000000Z|DURATION:P1D|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"], [("2026-03-02", "2026-03-03")]),
        (["DTSTART:20260301T220000Z|DURATION:PT1H", "DTSTART:20260302T230000Z"], []),
        (["DTSTART:20260301T230000Z"], [("2026-03-02T00:00:00+01:00",) * 2]),
    ],
)
def test_the_events_of_a_day(events, expected):
    assert times(*events) == expected


def test_the_days_on_which_clocks_change():
    assert times(DAILY, "DTSTART:20260329T223000Z", day="2026-03-29") == [
        ("2026-03-29T09:00:00+02:00", "2026-03-29T10:00:00+02:00")
    ]
    assert times("DTSTART:20261025T003000Z|DTEND:20261025T013000Z", "DTSTART:20261025T223000Z", day="2026-10-25") == [
        ("2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00"),
        ("2026-10-25T23:30:00+01:00",) * 2,
    ]


@pytest.mark.parametrize("rule", ["SECONDLY", "DAILY;INTERVAL=0", "DAILY;BYMONTH=2;BYMONTHDAY=30", "HOURLY;BYSETPOS=2"])
def test_a_rule_without_end_costs_only_its_event(rule):
    found = agenda(DAILY, f"SUMMARY:Odd|DTSTART:20200101T000000Z|RRULE:FREQ={rule}")
    assert len(found.events) == 1
    assert found.warnings == ["skipped 1 event with a rule that repeats too often or never, such as 'Odd'"]


@pytest.mark.parametrize("event", ["DTSTART:junk", "SUMMARY:No start", f"{DAILY}|EXDATE:junk", f"{DAILY}ISH"])
def test_a_calendar_with_nothing_readable_is_an_error(event):
    with pytest.raises(NotACalendar, match="a date or rule that cannot be read"):
        agenda(event)


def test_an_unknown_zone_is_a_warning():
    assert agenda("DTSTART;TZID=Nowhere:20260302T090000").warnings == [
        "the zone 'Nowhere' is not known, so its times were taken as local"
    ]


@pytest.mark.parametrize("end", ["\n", "\r", "\r\r\n", " \t\r\n"])
def test_lines_may_end_as_an_editor_left_them(end):
    text = f"BEGIN:VCALENDAR|BEGIN:VEVENT|{DAILY}|SUMMARY:Stand \r\n up|END:VEVENT|END:VCALENDAR|".replace("|", end)
    (event,) = expand(text, date(2026, 3, 2), date(2026, 3, 2), ZoneInfo("Europe/Oslo")).events
    assert (event.title, event.start, event.end) == ("Stand up", *NINE)
