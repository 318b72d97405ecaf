"""Runs the examples in the guides on writing workflows. Replies are scripted, and the sites are on loopback."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.docs.manual import ROOT, apply, blocks, read
from tests.docs.terminal import fits
from tests.support.web import Reply, serve

pytestmark = pytest.mark.long

STORY = "The harbour board voted to run 12 more ferries each week. " + "Crews say that they are ready for it. " * 3
TODAY = datetime.now(UTC).date()


def feed(name, *titles):
    entries = (
        f"<item><title>{title}</title><link>https://{name}.example/{n}</link><description>{STORY}</description></item>"
        for n, title in enumerate(titles)
    )
    return f"<rss version='2.0'><channel><title>{name}</title>{''.join(entries)}</channel></rss>"


@pytest.fixture
def site():
    with serve() as site:
        site.routes = {"/feed.xml": feed("Post", "More ferries")}
        yield site


@pytest.fixture
def follow(project, site):
    """Writes a guide's files, with every address on the loopback site."""

    def follow(guide):
        text = re.sub(r"https://[\w.-]+", site.url, read(f"docs/guides/{guide}.md"))
        for block in blocks(text):
            if block.path:
                apply(block, project.root)
        return blocks(text)

    return follow


@pytest.fixture
def metrics(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "metrics.db")) as database:
        database.executescript(f"create table daily as select '{TODAY}' day, 'api' service, 41 errors")
    monkeypatch.setenv("METRICS_URL", f"sqlite:///{tmp_path}/metrics.db")
    return f"sqlite:///{tmp_path}/metrics.db"


@pytest.fixture
def morning(project, site, follow, metrics, monkeypatch):
    follow("brief")
    event = f"BEGIN:VEVENT\nUID:1\nDTSTART:{TODAY:%Y%m%d}T091500Z\nSUMMARY:Stand-up\nEND:VEVENT"
    site.routes["/team.ics"] = f"BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n"
    monkeypatch.setenv("TEAM_ICS", f"{site.url}/team.ics")
    return lambda *replies: project.run(name="morning", replies={"short": list(replies)})


def test_the_brief_has_its_sections_and_a_corrected_summary(morning):
    record = morning("There will be 30 more ferries.", "There will be 12 more ferries.")
    assert record["status"] == "succeeded"
    assert re.search(r"(?s)Today.*09:15.*Stand-up.*Errors.*api.*41.*News.*will be 12 more", record["answer"])


def test_the_brief_on_a_bad_day(morning, site):
    site.routes["/team.ics"] = Reply(status=404)
    record = morning({"error": 401})
    assert record["status"] == "degraded"
    assert re.search(r"(?s)The harbour board voted.*404", record["answer"])


def test_sources_give_each_item_once(project, site, follow, metrics, monkeypatch):
    follow("sources")
    project.write("workflows/handbook/leave.md", "# Leave\nAsk first.")
    monkeypatch.setenv("JOBS_KEY", "planted-value")
    site.routes["/prices"] = f"<html><title>Prices</title><body><article><p>{STORY}</p></article></body></html>"
    site.routes["/api/jobs"] = json.dumps({"data": {"jobs": [{"role": "Pilot"}, {"role": "A sponsored post"}]}})
    answer = project.run(name="news")["answer"]
    assert all(title in answer for title in ("More ferries", "Prices", "Pilot", "Leave")) and "sponsored" not in answer
    assert project.run(name="news")["status"] == "empty"
    assert "41" in project.run(name="errors")["answer"]


def test_ranking_by_a_field(project, site, follow):
    follow("ranking")
    posts = {"Tides": 60, "Knots": 10, "Sails": 90}
    site.routes["/api/posts"] = json.dumps([{"title": title, "points": points} for title, points in posts.items()])
    assert re.findall("Tides|Knots|Sails", project.run(name="popular")["answer"]) == ["Sails", "Tides"]


def test_a_first_workflow_and_its_error_branch(project, follow):
    follow("workflow")
    replies = {"draft": {"when": "Write to [REDACTED_EMAIL]", "text": "Sorry."}}
    record = project.run("Write to kim@example.com", "--input", "tone=formal", name="reply", replies=replies)
    assert record["answer"] == "Suggested reply: Sorry."
    record = project.run("Why?", name="careful", replies={"answer": {"error": 401}})
    assert record["status"] == "degraded" and record["answer"].startswith("There is no answer today.")


def test_a_branch_a_loop_and_a_map(project, follow):
    follow("branches")
    record = project.run("Hello", name="triage", replies={"sort": {"branch": "other"}})
    assert record["answer"] == "For a person to read: Hello"
    replies = {"draft": ["We fixed 9 bugs.", "We fixed 7 bugs."], "review": {"verdict": "pass"}}
    assert project.run("7 bugs are fixed.", name="polish", replies=replies)["answer"] == "We fixed 7 bugs."
    answer = project.run(name="translate", replies={"french": "Plus de bacs."})["answer"]
    assert answer.startswith("# Les nouvelles") and "Plus de bacs." in answer


def test_a_mount(project, follow):
    follow("reuse")
    replies = {"short/write": {"when": "to 10 words", "text": "More ferries."}}
    assert project.run(STORY, name="headline", replies=replies)["answer"] == "More ferries."


def test_an_approval(project, follow):
    follow("approvals")
    record = project.run("We moved.", name="announce", replies={"draft": "We have moved."}, code=3)
    script = project.script({"draft": {"when": "Shorter.", "text": "Moved."}})
    project.cli("reject", record["id"], "--note", "Shorter.", *script, code=3)
    assert "Moved." in project.said()
    mine = project.write("mine.md", "New address.")
    assert project.cli("approve", record["id"], "--edit", str(mine), "--json")["answer"] == "New address."


def test_tools(project, follow, metrics, monkeypatch):
    follow("tools")
    project.write("workflows/handbook/leave.md", "# Leave\nAsk first.")
    monkeypatch.setenv("SHOP_URL", metrics)
    replies = [
        {"tool": "handbook_search", "args": {"query": "leave"}},
        {"when": "Ask first.", "tool": "shop_query", "args": {"sql": "select errors + 1000 from daily"}},
        {"when": "1041", "text": "Found."},
    ]
    assert project.run("Leave?", name="ask", replies={"answer": replies})["answer"] == "Found."


def test_python(project, follow):
    follow("python")
    replies = [{"when": "Which plan?", "tool": "lookup", "args": {"email": "kim"}}, {"when": "Gold", "text": "Found."}]
    assert project.run("Which    plan?", name="plans", replies={"answer": replies})["answer"] == "Found."


def test_a_request_is_tried_again_with_the_same_key(project, site, follow, monkeypatch):
    follow("http")
    monkeypatch.setenv("DESK_TOKEN", "planted-value")
    site.routes["/api/tickets"] = [Reply(status=503), '{"id": 41}']
    assert project.run("The disk is full.", name="ticket")["answer"] == "Opened ticket 41."
    first, second = (request.headers["idempotency-key"] for request in site.requests)
    assert first == second


@pytest.mark.real_model
def test_memory_gives_the_agent_what_the_page_shows(project, follow):
    (shown,) = (block.text for block in follow("memory") if block.language == "text")

    def say(text, *facts):
        replies = {"advise": "Noted.", "known": {"data": {"facts": list(facts)}}}
        return project.run(text, "--input", "customer=c-17", name="adviser", replies=replies)

    def budget(euros):
        sentence = f"The user can spend up to {euros} euros."
        return {"subject": "user", "relation": "can spend", "object": f"{euros} euros", "sentence": sentence}

    say("My budget is 70 euros", budget(70))
    say("I can spend up to 150 now", budget(150) | {"contradicts": [1]})
    record = say("Which lantern should I buy?")
    assert fits(f"...\n{shown}...", project.cli("runs show", record["id"], "--messages"))
    assert "150 euros" in project.cli("memory list --workflow adviser --scope c-17")
    project.cli("memory forget --scope c-17")
    assert "150 euros" not in project.cli("memory list --workflow adviser --scope c-17")


def test_a_hand_written_graph_stops_at_its_fourth_call(project, follow):
    shutil.copytree(ROOT / "workflows/hand-written-graph", project.root / "workflows/hand-written-graph")
    follow("langgraph")
    replies = {"write": [STORY, "Exports are faster."]}
    assert project.run("Exports", name="hand-written-graph", replies=replies)["answer"] == "Exports are faster."
    record = project.run("Exports", name="hand-written-graph", replies={"write": [STORY] * 4}, code=1)
    assert record["error"]["kind"] == "exhausted"


def test_a_refused_key_goes_to_the_fallback(project, follow):
    follow("models")
    record = project.run("1 = 2", name="proof", replies={"check": [{"error": 401}, "It divides by zero."]})
    assert record["status"] == "degraded" and "fell back to openai:gpt-4o-mini" in str(record["warnings"])
