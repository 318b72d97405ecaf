import os
from datetime import UTC, datetime

import pytest

from tests.support.news import run_slot
from tests.support.postgres import free_port

pytestmark = pytest.mark.long
PRIVATE = "/ical/private-4f9c2b7d81e6a035/basic.ics"
OWN_ZONE = (
    "BEGIN:VTIMEZONE|TZID:Customized Time Zone|BEGIN:STANDARD|DTSTART:16010101T000000|"
    "TZOFFSETFROM:{0}|TZOFFSETTO:{0}|END:STANDARD|END:VTIMEZONE|"
)


def ics(*events, head=""):
    body = "".join(f"BEGIN:VEVENT|{event}|END:VEVENT|" for event in events)
    return f"BEGIN:VCALENDAR|{head}{body}END:VCALENDAR|".replace("|", "\r\n")


def test_two_calendars_make_one_day_in_the_zone_of_the_schedule(project):
    start = "DTSTART;TZID=Customized Time Zone:20260303T090000"
    project.write(
        "workflows/a.ics", ics(f"SUMMARY:Late|{start}|LOCATION:Room 1\\, east", head=OWN_ZONE.format("+0100"))
    )
    second = ics(f"SUMMARY:Café|{start}", "SUMMARY:Fair|DTSTART;VALUE=DATE:20260303", head=OWN_ZONE.format("+0900"))
    project.write("workflows/b.ics", b"\xef\xbb\xbf" + second.encode().replace(b"\xc3", b"\xc3\r\n "))
    news = {"type": "fetch", "sources": [{"calendar": "a.ics"}, {"calendar": "b.ics"}]}
    project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
    project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 7 * * *", "timezone": "Asia/Tokyo"})
    items = run_slot(project, datetime(2026, 3, 2, 22, tzinfo=UTC))["outputs"]["news"]
    assert [(item["title"], item["start"], item["all_day"], item["location"]) for item in items] == [
        ("Fair", "2026-03-03", True, ""),
        ("Café", "2026-03-03T09:00:00+09:00", False, ""),
        ("Late", "2026-03-03T17:00:00+09:00", False, "Room 1, east"),
    ]


def test_a_private_address_reaches_no_record(project, fetch, site):
    os.environ["TEAM"], os.environ["GONE"] = site.url + PRIVATE, f"webcal://127.0.0.1:{free_port()}{PRIVATE}"
    link = f"https://example.com{PRIVATE}"
    site.routes[PRIVATE] = ics(f"SUMMARY:Daily|DTSTART:20200101|RRULE:FREQ=DAILY|URL:{link}|DESCRIPTION:See {link}")
    record = fetch({"calendar": "${TEAM}"}, {"calendar": "${GONE}"})
    assert [item["title"] for item in record["outputs"]["news"]] == ["Daily"]
    assert "could not be reached" in str(record["warnings"])
    assert "4f9c2b" not in str(record) + project.said()


def test_lint_knows_a_private_address(project):
    news = {"type": "fetch", "sources": [{"calendar": f"https://calendar.google.com/calendar/ical/me{PRIVATE[5:]}"}]}
    project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
    assert [rule for _, _, rule in project.findings()] == ["secret"]


@pytest.mark.parametrize(
    ("text", "error"), [("<html>Sign in</html>", "it is not an iCalendar file"), (ics()[:-8], "it is cut off")]
)
def test_what_is_not_a_calendar(read, root, text, error):
    (root / "a.ics").write_text(text)
    assert read({"calendar": "a.ics"}).error.startswith(error)
