import html
import random
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from runner.content.html import to_html
from runner.content.items import make_item
from runner.nodes.brief.layout import lay_out

SLOT = datetime(2026, 3, 10, 7, tzinfo=ZoneInfo("Asia/Kolkata"))


def item(title="Ferry", **fields):
    return make_item(id=title, title=title, source="Town") | fields


def event(start, end, title="Talk", **fields):
    return item(title, start=start, end=end, all_day="T" not in start, **fields)


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({"url": "https://a.example/1"}, ["**[Ferry](https://a.example/1)**", "*Town*"]),
        ({"url": "javascript:x", "text": "Ferry."}, ["**Ferry**", "*Town*"]),
        ({"summary": "It *sails*.", "checked": "passed"}, ["**Ferry**", r"It \*sails\*.", "*Town*"]),
        ({"summary": "It sails.", "checked": "quoted"}, ["**Ferry**", "“It sails.”", "*Town*"]),
        ({"summary": "", "checked": "quoted", "text": "Unused"}, ["**Ferry**", "*Town*"]),
        ({"text": "It sails at nine. " * 2000}, ["**Ferry**", ("It sails at nine. " * 15).strip(), "*Town*"]),
        ({"text": "123456789 " * 99}, ["**Ferry**", ("123456789 " * 28).strip() + "…", "*Town*"]),
        ({"author": "bot", "short_sha": "abc1234"}, ["**Ferry**", "*Town · bot · abc1234*"]),
        ({"path": "a.md", "text": "# Ferry\n\nIt **sails**."}, ["**Ferry**", "It sails.", "*a.md*"]),
        (
            {"status": "failed", "workflow": "w", "cost_usd": 0, "id": "r1", "published": "2026-03-09T20:00:00Z"},
            ["**Ferry**", "*Tue 10 Mar 01:30 · r1*"],
        ),
        (
            {
                "url": "https://a.example",
                "trend": "rising",
                "sources": ["Town", "Port"],
                "links": [
                    {"source": "Town", "url": "https://a.example"},
                    {"source": "Port", "url": "http://b.example"},
                ],
            },
            ["**[Ferry](https://a.example)**", "*[Town](https://a.example) · [Port](http://b.example) · rising*"],
        ),
    ],
)
def test_a_story(fields, lines):
    assert lay_out([item(**fields)], SLOT) == "- " + "  \n  ".join(lines)


@pytest.mark.parametrize(
    ("start", "end", "when"),
    [
        ("2026-03-10T09:15:00Z", "2026-03-10T09:30:00Z", "14:45–15:00"),
        ("2026-03-10T09:00:00+05:30", None, "09:00"),
        ("2026-03-10T23:00:00+05:30", "2026-03-11T00:00:00+05:30", "23:00–00:00"),
        ("2026-03-09T22:00:00+05:30", "2026-03-10T06:00:00+05:30", "Mon 9 Mar 22:00 – Tue 10 Mar 06:00"),
        ("2026-03-10", "2026-03-11", "All day"),
        ("2026-03-09", "2026-03-13", "All day, until Thu 12 Mar"),
        ("2026-03-12", "2026-03-13", "Thu 12 Mar, all day"),
    ],
)
def test_an_event_has_its_times_in_the_zone_of_the_run(start, end, when):
    assert lay_out([event(start, end, location="Room\n2")], SLOT) == f"- **{when}** Talk · Room 2"


def test_events_are_in_order_of_time():
    starts = {"c": "2026-03-10T11:00:00+05:30", "b": "2026-03-10T00:00:00+05:30", "a": "2026-03-10"}
    events = [event(start, None, title) for title, start in starts.items()]
    assert lay_out(events, SLOT) == "- **All day** a\n- **00:00** b\n- **11:00** c"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (
            [item(row={"b": "x|y", "a": "1.50", "c": 0}), item(row={"b": 7, "a": None, "c": 1234567})],
            "| b | a | c |\n| --- | ---: | ---: |\n| x\\|y | 1.50 | 0 |\n| 7 |  | 1234567 |",
        ),
        (
            [item(row={"a": 1}), item(row={"a": 2}, source="Port")],
            "### Town\n\n| a |\n| ---: |\n| 1 |\n\n### Port\n\n| a |\n| ---: |\n| 2 |",
        ),
        ([{"a": True}, {"b": ["x", "y"]}], "| a | b |\n| --- | --- |\n| true |  |\n|  | x, y |"),
        ({"open": 3, "note": "*", "none": None}, "- open: 3\n- note: \\*"),
        (["# a", 0], "- \\# a\n- 0"),
        (0, "0"),
        ([{"title": "A", "url": "https://a.example"}], "- **[A](https://a.example)**"),
        ("# Top\n\n**Bold**", "### Top\n\n**Bold**"),
        ([item(result="# Why\n\n- a")], "- **Ferry**\n\n  #### Why\n\n  - a\n\n  *Town*"),
        *((nothing, "") for nothing in (None, " \n", [], {}, [None, "", {}])),
    ],
)
def test_other_values(value, expected):
    assert lay_out(value, SLOT) == expected


def test_text_stays_text():
    marks = [*"*_`[]()<>|\\!#-:=+&~\n ", "a", "1.", "https://e.example/x", "mailto:a@e.example", "&amp;", "<b>", ":-:"]
    dice = random.Random(1)
    for _ in range(300):
        a, b = ("".join(dice.choices(marks, k=dice.randint(1, 6))) for _ in "ab")
        a, b = (" ".join(text.split()) or "x" for text in (a, b))
        for value, tags, shown in [
            (item(f"t{a}", summary=b, checked="passed", source=a), "ul li strong br br em", f"t{a} {b} {a}"),
            (item(row={a: b}), "table thead tr th tbody tr td", f"{a} {b}"),
            (event("2026-03-10", None, a, location=b), "ul li strong", f"All day {a} · {b}"),
        ]:
            page = to_html(lay_out([value], SLOT))
            assert re.findall(r"<(\w+)", page) == tags.split(), (a, b)
            assert html.unescape(re.sub("<[^>]*>", "", page)).split() == shown.split(), (a, b)
