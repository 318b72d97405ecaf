"""The command, the API and the page give the same spend by team."""

from datetime import timedelta

import pytest
from lxml import html

from runner.core.times import parse_time
from runner.ledger import tables

HEADER = "label:team,runs,calls,input_tokens,output_tokens,cost_usd,known_cost_usd,unpriced_calls\n"


@pytest.fixture
def teams(either_database, site):
    first, next_first, tick = parse_time("2024-02-01"), parse_time("2024-03-01"), timedelta(microseconds=1)
    for labels, at, usd in (
        ({"team": "data"}, first - tick, 100),
        ({"team": "data"}, first, 1),
        ({"tier": "a", "team": "data"}, next_first - tick, 2),
        ({"team": "data"}, next_first, 100),
        ({"team": "=<b>1,2"}, first, 0.5),
        (None, first, None),
    ):
        call = {"run_id": site.add(status="succeeded", labels=labels), "key": "a", "node": "a", "model": "m"}
        call |= {"workflows": "/", "answered": True, "labels": labels, "at": at, "cost_usd": usd}
        with site.state.database.write() as connection:
            connection.execute(tables.calls.insert(), call)
    return site


def test_a_month_by_team(project, teams):
    command, address = "cost --by label:team --month 2024-02", "/api/cost?by=label:team&month=2024-02"
    expected = HEADER + 'data,2,2,0,0,3,3,0\n"\'=<b>1,2",1,1,0,0,0.5,0.5,0\n,1,1,0,0,,0,1\n'
    assert project.cli(f"{command} --format csv") == expected
    assert teams.api.get(address).json() == project.cli(f"{command} --json")
    assert "Total, 2024-02 (UTC)" in project.cli(command) and "(no team)" in project.said()
    page = html.fromstring(teams.browser.get("/cost?month=2024-02").text)
    assert "February 2024 (UTC)" in page.xpath("string(//h1)")
    (block,) = page.xpath("//div[div/h2='By team']")
    rows = [" ".join(row.text_content().split()) for row in block.xpath(".//li")]
    assert rows[:2] == ["data 2 calls$3.00", "=<b>1,2 1 call$0.50"] and rows[2].startswith("No team 1 call")
    saved = teams.browser.get(block.xpath("string(.//a/@href)"))
    assert (saved.text, saved.headers["content-type"]) == (expected, "text/csv; charset=utf-8")


def test_a_wrong_grouping_or_period_is_refused(project, site):
    for query in (
        "by=team",
        "by=label:",
        "by=label:a%0A",
        "month=2027-13",
        "month=",
        "month=2027-01&days=3",
        "format=x",
    ):
        assert site.api.get(f"/api/cost?{query}").status_code == 400, query
    assert site.browser.get("/cost?month=January").status_code == 400
    for flags in ("--by team", "--month 2027-1", "--month 2027-01 --since 3d"):
        project.cli(f"cost {flags}", code=2)
    assert project.cli("cost --by label:team --format csv --month 8999-12") == HEADER
