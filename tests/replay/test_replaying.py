import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from runner.core.times import now
from runner.language.replies import read_script
from runner.ledger import pruning
from runner.ledger.state import State
from tests.support.flows import ending, flow, node
from tests.support.news import feed, run_slot, story, titles
from tests.support.web import serve

BRIDGE, REWORDED = "Council approves Riverton bridge repair", "Riverton bridge repair approved by council"
MODEL = {"model": "anthropic:claude-haiku-4-5"}


@pytest.fixture
def site():
    with serve({"/a": feed("a", BRIDGE, "Tram delayed"), "/b": feed("b"), "/hook": "ok"}) as site:
        yield site


@pytest.fixture
def digest(project, site):
    """Writes the workflow, whose schedule `s` posts to /hook."""

    def write(edges="news -> best -> write -> out", name="news", nodes=(), **fields):
        news = node("fetch", **{"new_only": True, "sources": [{"feed": f"{site.url}/{n}"} for n in "ab"], **fields})
        project.workflow(flow(edges, MODEL, **{name: news, "best": node("rank"), **dict(nodes)}))
        timing = {"cron": "30 0 * * *", "timezone": "Europe/Oslo", "deliver": [{"webhook": f"{site.url}/hook"}]}
        project.write("schedules/s.yaml", {"workflow": "w", **timing})

    write()
    return write


def says(text, tokens=1000):
    return {"write": {"text": text, "usage": {"input_tokens": tokens, "output_tokens": tokens // 2}}}


def trigger(project, text="Old.", code=0):
    return project.cli("schedules trigger s --json", *project.script(says(text)), code=code)


def replay(project, old, *more, replies=None, code=0):
    return project.cli("replay", old["id"], *more, *project.script(replies or says("New.", 2000)), code=code)


def prune(project):
    state = State(project.root)
    with state.database.write() as connection:
        pruning.prune(connection, now(), 100)
    state.database.close()


def test_it_has_the_old_items_and_slot_and_leaves_only_its_spend(project, site, digest):
    digest(nodes={"out": node("output", text="{{ run.schedule }} {{ run.date }} {{ run.time }} {{ value }}")})
    script = read_script(Path(project.script(says("Old."))[1]))
    old = run_slot(project, datetime(2026, 1, 4, 23, 30, tzinfo=UTC), script=script)
    site.routes["/a"], requests = feed("a", "Moss found"), list(site.paths)
    shown = replay(project, old, "--json")
    new = shown["new"]
    assert (shown["old"], shown["changed"], shown["notes"]) == (old, True, [])
    assert (new["answer"], new["outputs"]["best"]) == ("s 2026-01-05 00:30 New.", old["outputs"]["best"])
    assert (new["trigger"], new["schedule"], new["deliveries"], site.paths) == ("replay", None, [], requests)
    assert [(run["id"], run["cost_usd"]) for run in project.runs()] == [(new["id"], 0.007), (old["id"], 0.0035)]


def test_it_changes_no_seen_set_trend_or_last_run(project, site, digest):
    site.routes["/a"] = feed("a", story(BRIDGE, at=now() - timedelta(hours=1)))
    digest(since="last_run")
    replay(project, trigger(project))
    [item] = project.run(replies=says("By hand."))["outputs"]["best"]
    assert (item["title"], item["trend"]) == (BRIDGE, "new")


def test_it_knows_the_stories_that_the_old_run_knew_and_no_later_ones(project, site, digest, either_database):
    first = trigger(project)
    site.routes["/b"] = feed("b", REWORDED, "Moss found")
    second = trigger(project)
    assert (titles(second, "news"), titles(second)) == ([REWORDED, "Moss found"], ["Moss found"])
    for old in (first, second):
        assert replay(project, old, "--json")["new"]["outputs"]["best"] == old["outputs"]["best"]


def test_it_recalls_what_the_old_run_did_and_stores_nothing(project):
    project.workflow(flow("q -> m -> out", m=node("memory", segment="facts")))
    _, old, _ = (project.run(text) for text in ("First.", "Second.", "Third."))
    assert replay(project, old, "--json")["new"]["answer"] == old["answer"]
    assert re.findall("First|Second|Third", project.run("Fourth.")["answer"]) == ["First", "Second", "Third"]


@pytest.mark.parametrize(
    ("fields", "kept", "note"),
    [
        ({"exclude": "bridge"}, ["Tram delayed"], "The filters of 'news' now leave out 1 of 2 recorded items."),
        ({"limit": 1}, [BRIDGE], "The filters of 'news' now leave out 1 of 2 recorded items."),
        ({"sources": [{"runs": {}}]}, [BRIDGE, "Tram delayed"], "The sources of 'news' have changed."),
        ({"name": "feeds", "edges": "feeds -> best -> write -> out"}, [BRIDGE, "Tram delayed"], ""),
    ],
)
def test_a_changed_fetch_works_on_the_old_items(project, site, digest, fields, kept, note):
    old = trigger(project)
    site.routes["/a"] = feed("a")
    digest(**fields)
    shown = replay(project, old, "--json")
    assert titles(shown["new"]) == kept
    assert [said[: len(note)] for said in shown["notes"]] == ([note] if note else [])


def test_an_opml_file_that_stays_is_no_change_of_sources(project, site, digest):
    project.write("workflows/f.opml", f'<opml><body><outline text="A" xmlUrl="{site.url}/a"/></body></opml>')
    digest(sources=[{"opml": "f.opml"}])
    shown = replay(project, trigger(project), "--json")
    assert (titles(shown["new"]), shown["notes"]) == ([BRIDGE, "Tram delayed"], [])


def test_a_fetch_that_the_old_run_did_not_have_is_read_now(project, site, digest):
    site.routes["/c"] = feed("c", story("Moss found", at=datetime(2020, 1, 1, tzinfo=UTC)))
    old = trigger(project)
    more = node("fetch", new_only=True, since="last_run", sources=[{"feed": f"{site.url}/c"}])
    digest("news -> best -> write -> out, more -> out2", nodes={"more": more})
    for _ in range(2):
        shown = replay(project, old, "--json")
        assert titles(shown["new"], "more") == ["Moss found"]
        assert shown["notes"] == ["The old run has no items for 'more', so its sources were read now."]


def test_a_quiet_day_and_an_outage_replay_as_they_were(project, site, digest):
    trigger(project)
    quiet = trigger(project)
    site.routes = {}
    broken = trigger(project, code=1)
    site.routes["/a"] = feed("a", "Moss found")
    shown = [replay(project, old, "--json") for old in (quiet, broken)]
    assert [(ending(one["new"]), one["changed"]) for one in shown] == [(ending(quiet), False), (ending(broken), False)]


def test_a_failure_is_shown_and_cannot_be_retried_into_a_real_run(project, digest):
    assert "(It failed at write: " in replay(project, trigger(project), replies={"write": {"error": 400}})
    failed = project.runs()[0]
    project.cli("runs retry", failed["id"], code=2)
    replay(project, failed, code=2)
    assert "is itself a replay" in project.said()


def test_it_stops_at_an_approval_and_leaves_nobody_waiting(project, digest):
    old = trigger(project)
    digest("news -> best -> write -> ok, ok.approved -> out, ok.rejected -> out2", nodes={"ok": node("approval")})
    text = replay(project, old)
    assert re.search(r"(?s)A replay stops at the approval 'ok'.*reached the approval ok.*Old\. +\| New\.", text)
    assert [run["status"] for run in project.runs()] == ["cancelled", "succeeded"]


def test_a_pruned_run_is_refused_only_if_it_needs_its_items(project, digest):
    project.workflow(flow("q -> write -> out", MODEL), name="plain")
    fetched, plain = trigger(project), project.run("Hello.", name="plain", replies=says("Old."))
    prune(project)
    replay(project, fetched, code=2)
    assert "has been pruned" in project.said() and len(project.runs()) == 2
    assert replay(project, plain, "--json")["new"]["outputs"] == {"q": "Hello.", "write": "New.", "out": "New."}


def test_inputs_that_came_or_went_are_noted_and_the_model_can_be_replaced(project, model):
    def write(**defaults):
        inputs = {name: {"default": value} for name, value in defaults.items()}
        project.workflow(flow("q -> write -> out", {"inputs": inputs, **MODEL}))

    write(kept="a", gone="b")
    old = project.run(None, "--input", "kept=given")
    write(kept="a", added="c")
    shown = project.cli("replay", old["id"][:6], "--model", "openai:gpt-4o-mini", "--format", "json")
    assert shown["new"]["inputs"] == {"kept": "given", "added": "c"}
    assert [request["model"] for request in model.requests] == ["claude-haiku-4-5", "gpt-4o-mini"]
    assert shown["notes"] == [
        "The workflow no longer has the input 'gone'.",
        "The input 'added' is new, and has its default.",
    ]


def test_text_is_in_columns_with_both_costs(project, digest, monkeypatch):
    monkeypatch.setenv("COLUMNS", "83")
    old = trigger(project, "Same.\n大桥 is old.\nAlso same.")
    lines = replay(project, old, replies=says("Same.\nNew.\nAlso same.\n" + "word " * 9, 2000)).splitlines()
    assert lines[-7:] == [
        "Cost    $0.0035                            Cost    $0.007",
        "-" * 40 + "   " + "-" * 40,
        "Same.                                      Same.",
        "大桥 is old.                             | New.",
        "Also same.                                 Also same.",
        "                                         > word word word word word word word word",
        "                                         > word",
    ]


def test_markdown_keeps_an_answer_inside_its_fence_and_fits_a_comment(project, digest):
    text = replay(project, trigger(project), "--format", "markdown", replies=says("```\n@team </td>\n" + "x\n" * 9000))
    assert "| Cost | `$0.0035` | `$0.0035` |" in text
    assert "```diff\n- Old.\n" in text and "````diff\n+ ```\n+ @team </td>\n" in text
    assert len(text) < 65_536 and text.endswith("more lines. `--json` has both answers whole.\n")
