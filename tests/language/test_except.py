import importlib.util
import sys
from datetime import UTC, datetime

import pytest

from runner.language.repo import Repo
from runner.runs.snapshot import pack, unpack

FILE = "schedules/s.yaml"


def calendar(*events):
    body = "".join(f"BEGIN:VEVENT\nUID:{n}\n{event}\nEND:VEVENT\n" for n, event in enumerate(events))
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n"


def write(project, days, timing='cron: "0 8 * * *"', zone="Europe/Oslo"):
    project.workflow("{nodes: {q: {type: input, text: Hi}, out: {type: output}}, edges: [q -> out]}")
    project.write(FILE, f"workflow: w\n{timing}\ntimezone: {zone}\nexcept: [{days}]\n")


def slots(project, after, count):
    return project.cli(f"schedules next s --after {after} --count {count} --json")


@pytest.mark.long
@pytest.mark.parametrize(
    ("days", "after", "expected"),
    [
        ("{holidays: NO}, 2027-05-18", "2027-05-15T12:00", "2027-05-19"),
        ("{holidays: DE}", "2027-01-05T12:00", "2027-01-06"),
        ("{holidays: DE-BY}", "2027-01-05T12:00", "2027-01-07"),
        ("{holidays: US}", "2027-12-30T12:00", "2028-01-02"),  # New Year's Day is observed in the year before
    ],
)
def test_holidays_and_dates_have_no_slot(project, days, after, expected):
    write(project, days)
    assert slots(project, after, 1)[0][:10] == expected


def test_a_day_is_the_schedules_own_also_when_the_clocks_change(project):
    write(project, "2027-03-28", "every: 1h")
    assert slots(project, "2027-03-27T21:30:00Z", 2) == ["2027-03-27T22:00:00Z", "2027-03-28T22:00:00Z"]


@pytest.mark.long
def test_a_calendar_takes_out_each_day_that_an_event_touches(project):
    write(project, "{calendar: off.ics}")
    events = (
        "DTSTART;VALUE=DATE:20261231\nDTEND;VALUE=DATE:20270103",
        "DTSTART:20270103T233000Z\nDTEND:20270104T230000Z",  # in Oslo, the 4th until midnight
        "DTSTART;VALUE=DATE:20200106\nRRULE:FREQ=YEARLY",
    )
    project.write("schedules/off.ics", calendar(*events).encode("utf-16"))
    assert [slot[5:10] for slot in slots(project, "2026-12-30T12:00", 3)] == ["01-03", "01-05", "01-07"]
    project.cli("lint schedules/off.ics")
    assert "1 schedule" in project.said()
    project.commit()
    project.write("schedules/off.ics", calendar(events[0]))
    assert project.cli("plan --base main --json")["schedules"]["s"]["change"] == "changed"


@pytest.mark.long
def test_a_calendar_with_an_event_that_cannot_be_read_is_refused(project):
    write(project, "{calendar: off.ics}")
    project.write("schedules/off.ics", calendar("DTSTART;VALUE=DATE:20270101", "SUMMARY:Retreat\nDTSTART:soon"))
    assert project.findings() == [(FILE, 4, "except")]


@pytest.mark.long
def test_a_schedule_with_every_slot_left_out_has_none(project):
    write(project, "{holidays: NO}", 'cron: "0 8 17 5 *"')
    assert slots(project, "2027-01-01", 1) == []


def test_the_copy_of_a_runs_files_holds_the_calendar(project, tmp_path):
    write(project, "{calendar: ../off.ics}")
    project.write("off.ics", calendar("DTSTART;VALUE=DATE:20270101"))
    repo = Repo(project.root)
    unpack(pack(repo, repo.workflow("w"), "s", {}), tmp_path / "copy")
    copy = Repo(tmp_path / "copy")
    assert copy.schedule("s").timing(copy.settings) == repo.schedule("s").timing(repo.settings)


def test_backfill_passes_over_a_day_off(project):
    write(project, "2026-03-03")
    done = project.cli("schedules backfill s --from 2026-03-02 --to 2026-03-05 --json")
    assert [run["due"][:10] for run in done] == ["2026-03-02", "2026-03-04"]


@pytest.mark.parametrize(
    ("days", "rule", "said"),
    [
        ("{holidays: Norway}", "except", "Did you mean 'NO'?"),
        ("{holidays: no}", "except", "Did you mean 'NO'?"),
        ("{holidays: UK-SCT}", "except", "Did you mean 'GB-SCT'?"),
        ("{holidays: DE-by}", "except", "Did you mean 'DE-BY'?"),
        ("{holidays: US-ZZ}", "except", "Known subdivisions"),
        ("2027-02-30", "except", "no date 2027-02-30"),
        ("5/2/2027", "schema", "a date such as"),
        ("{holiday: NO}", "schema", "Did you mean 'holidays'?"),
        ("{calendar: 'https://example.com/a.ics'}", "except", "file in the repo"),
        ("{calendar: none.ics}", "missing-file", "schedules/none.ics"),
        ("{calendar: ../../a.ics}", "path-escape", "out of the repo"),
        ("{calendar: s.yaml}", "except", "not a whole iCalendar file"),
    ],
)
def test_mistakes(project, days, rule, said):
    write(project, "")
    project.commit()
    write(project, days)
    assert project.findings() == [(FILE, 4, rule)]
    assert said in project.cli("lint", code=1)
    assert len(project.cli("plan --base main --json")["errors"]) == 1


@pytest.mark.long
def test_a_calendar_that_fails_in_a_later_year_hides_no_other_schedule(project, monkeypatch):
    write(project, "{calendar: off.ics}")
    project.write("schedules/off.ics", calendar("DTSTART:20900101T000000Z\nRRULE:FREQ=MINUTELY;INTERVAL=30"))
    project.write("schedules/t.yaml", {"workflow": "w", "every": "1h"})
    monkeypatch.setattr("runner.runs.overview.now", lambda: datetime(2090, 6, 1, tzinfo=UTC))
    broken, other = project.cli("schedules list --json")
    assert broken["next"] is None and "The calendar off.ics cannot be used" in broken["when"]
    assert other["next"] == "2090-06-01T01:00:00Z"
    assert "no next slot" in project.cli("schedules list")


def test_lint_and_plan_need_no_holidays_library(project, monkeypatch):
    write(project, "{holidays: IS}")
    project.commit()
    monkeypatch.setitem(sys.modules, "holidays", None)
    assert importlib.util.find_spec("holidays") is None
    assert project.findings() == []
    planned = project.cli("plan --base main --json")["schedules"]["s"]
    assert (planned["max_month_runs"], planned["next"]) == (31, [])
    assert planned["when"].endswith("except holidays in IS")
