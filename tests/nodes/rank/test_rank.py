import json
from datetime import timedelta

import pytest

from runner.core.times import now
from runner.ledger.stories import StoryStore
from tests.support.flows import ending, flow, node
from tests.support.news import feed, story, titles

BRIDGE, REWORDED = "Council approves Riverton bridge repair", "Riverton bridge repair approved by council"
QUAY, MOSS = "Quay lights return", "Moss found on roof"


@pytest.fixture
def day(project):
    """Runs `news -> best -> out` over the feeds a, b and c, which hold just what is given."""

    def run(a=(), b=(), c=(), *, new_only=False, code=0, **fields):
        for name, stories in {"a": a, "b": b, "c": c}.items():
            project.write(f"workflows/{name}.json", "broken" if stories is None else feed(name, *stories))
        news = node("fetch", new_only=new_only, limit=100, sources=[{"feed": f"{name}.json"} for name in "abc"])
        project.workflow(flow("news -> best -> out", news=news, best=node("rank", **fields)))
        return project.run(code=code)

    return run


@pytest.fixture
def given(project):
    """Ranks what a python node returns."""

    def run(value, code=0, **fields):
        project.write("workflows/give.py", f"import json\ndef f(value): return json.loads({json.dumps(value)!r})")
        nodes = {"give": node("python", call="give.py:f"), "best": node("rank", **fields)}
        project.workflow(flow("q -> give -> best -> out", **nodes))
        return project.run(code=code)

    return run


def ago(hours):
    return now() - timedelta(hours=hours)


def trends(record):
    return {item["title"]: item["trend"] for item in record["outputs"]["best"]}


def test_one_story_keeps_its_sources_and_is_told_by_its_best_item(day):
    linked = story("At last", "http://www.b.example/1/?utm_source=c#top", text="A long comment. " * 9)
    record = day([BRIDGE], [story(REWORDED, "https://b.example/1", text="In May.")], [linked])
    fetched = next(item for item in record["outputs"]["news"] if item["title"] == REWORDED)
    by_source = {item["source"]: item for item in record["outputs"]["news"]}
    links = [{key: by_source[name][key] for key in ("source", "title", "url")} for name in "bac"]
    assert record["outputs"]["best"] == [fetched | {"sources": ["b", "a", "c"], "links": links, "trend": "new"}]


def test_the_links_of_an_earlier_rank_are_kept_and_the_chosen_item_has_the_first(given):
    a, b, c = ({"source": name, "title": BRIDGE, "url": f"https://{name}.example/"} for name in "abc")
    [item] = given([a | {"links": [a, b], "n": 1}, c | {"n": 2}], by="item.n")["outputs"]["best"]
    assert item["links"] == [c, a, b]


def test_a_field_of_the_users_that_is_called_links_stays(given):
    assert given([{"title": MOSS, "links": ["a", "b"]}])["outputs"]["best"][0]["links"] == ["a", "b"]


def test_breadth_comes_first_and_then_recency(day):
    a = [story(MOSS, at=ago(1)), story(QUAY, at=ago(30)), story(BRIDGE, at=ago(90))]
    record = day(a, [QUAY, REWORDED, "Undated"], [BRIDGE, story("Tram delayed", at=ago(5))])
    assert titles(record) == [BRIDGE, QUAY, MOSS, "Tram delayed", "Undated"]


def test_a_date_in_the_future_does_not_outweigh_growth(day):
    day([MOSS])
    assert titles(day([story(MOSS, at=ago(-9000))], [story(QUAY, at=ago(1))])) == [QUAY, MOSS]


def test_a_busy_feed_takes_turns_with_the_others(day):
    busy = [story(f"Flash {number}", at=ago(number / 60)) for number in range(1, 60)]
    record = day(busy, [story(QUAY, at=ago(40))], [story(MOSS, at=ago(50))], top=4)
    assert titles(record) == ["Flash 1", QUAY, MOSS, "Flash 2"]


def test_trends_are_against_the_last_good_run_and_growth_breaks_a_tie(day):
    assert set(trends(day([BRIDGE, QUAY, MOSS], [QUAY, MOSS], [MOSS])).values()) == {"new"}
    day([BRIDGE], [BRIDGE], [BRIDGE], by="1 / 0", code=1)
    record = day([MOSS, QUAY, "Tram delayed", REWORDED], [MOSS, QUAY, "Tram delayed", REWORDED])
    expected = [(REWORDED, "rising"), ("Tram delayed", "new"), (QUAY, "steady"), (MOSS, "fading")]
    assert list(trends(record).items()) == expected


def test_each_series_has_trends_of_its_own(project, day):
    day([BRIDGE])
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h"})
    assert [trends(project.cli("schedules trigger s --json"))[BRIDGE] for _ in range(2)] == ["new", "steady"]


def test_where_sees_the_merged_story_and_nothing_left_ends_the_branch(day):
    assert titles(day([BRIDGE, MOSS], [REWORDED], where="item.sources | length > 1")) == [BRIDGE]
    assert ending(day([MOSS], where="item.trend == 'rising'")) == ("empty", None)


def test_nothing_left_is_a_failure_if_a_source_could_not_be_read(day):
    assert ending(day([MOSS], None, where="false", code=1)) == ("failed", "best", "source")


@pytest.mark.parametrize("fields", [{"top": 1}, {"where": "false"}])
def test_what_it_drops_counts_as_seen(day, fields):
    day([MOSS, QUAY], new_only=True, **fields)
    assert titles(day([MOSS, QUAY, BRIDGE], new_only=True), "news") == [BRIDGE]


def test_a_delivered_story_does_not_return_from_another_source(day):
    assert titles(day([BRIDGE], new_only=True)) == [BRIDGE]
    assert ending(day([BRIDGE], [REWORDED], new_only=True)) == ("empty", None)
    assert titles(day([BRIDGE], [REWORDED], [BRIDGE, MOSS], new_only=True)) == [MOSS]
    assert titles(day([], [REWORDED])) == [REWORDED]  # no longer `new_only`


@pytest.mark.long
def test_it_chooses_again_if_another_run_took_a_story_meanwhile(project, day, monkeypatch, either_database):
    read, between = StoryStore.past, []

    def past(book, node):
        known = read(book, node)
        if not between:
            project.write("workflows/b.json", feed("b", REWORDED))
            between.append(project.start("run w").wait())
        return known

    monkeypatch.setattr(StoryStore, "past", past)
    assert (titles(day([BRIDGE, MOSS], new_only=True)), between) == ([MOSS], [0])


def test_a_story_that_missed_the_cut_may_come_from_another_source(day):
    day([MOSS, BRIDGE], new_only=True, top=1)
    assert trends(day([MOSS, BRIDGE], [REWORDED], [REWORDED], new_only=True)) == {REWORDED: "rising"}


def test_a_column_under_one_heading_is_new_each_day(day):
    editions = [story("Harbour notices", f"https://a.example/{hours}", at=ago(hours)) for hours in (1, 25, 49)]
    assert len(titles(day(editions[1:], new_only=True))) == 2
    assert len(titles(day(editions, new_only=True))) == 1


def test_a_story_that_a_map_cuts_is_given_back_whole_through_two_ranks(project, day):
    day([MOSS, BRIDGE], [MOSS, REWORDED])  # writes the feeds
    nodes = {"again": node("rank"), "each": node("map", max_tasks=1), "all": node("join")}
    news = node("fetch", new_only=True, sources=[{"feed": "a.json"}, {"feed": "b.json"}])
    project.workflow(flow("news -> best -> again -> each -> work -> all -> out", news=news, best=node("rank"), **nodes))
    records = [project.run(replies={"work": "Done."}) for _ in range(3)]
    assert [[(one["title"], one["sources"]) for one in run["outputs"].get("all", [])] for run in records] == [
        [(MOSS, ["a", "b"])],
        [(BRIDGE, ["a", "b"])],
        [],
    ]


def test_by_orders_highest_first_with_null_last_and_a_story_has_its_best_score(given):
    scores = {MOSS: None, QUAY: 4.5, BRIDGE: -1, "Tram delayed": 0, REWORDED: 7}
    record = given([{"title": title, "points": points} for title, points in scores.items()], by="item.points")
    assert titles(record) == [REWORDED, QUAY, "Tram delayed", MOSS]


def test_a_python_result_needs_only_a_title_or_a_url(given):
    record = given([{"title": MOSS, "published": "2027-01-04T07:00+01:00", "mine": 1}, {"url": "https://x.example/"}])
    blank = {"source": "give", "text": "", "sources": ["give"], "trend": "new"}
    assert [item.pop("links")[0]["url"] for item in record["outputs"]["best"]] == [None, "https://x.example/"]
    assert record["outputs"]["best"] == [
        blank | {"id": MOSS, "title": MOSS, "url": None, "published": "2027-01-04T06:00:00Z", "mine": 1},
        blank | dict.fromkeys(("id", "title", "url"), "https://x.example/") | {"published": None},
    ]
    assert ending(given([])) == ("empty", None)


@pytest.mark.parametrize(
    ("value", "fields", "words"),
    [
        ({"title": MOSS}, {}, 'It needs a list of items, and got {"title"'),
        ([{"title": MOSS}, "text"], {}, 'Element 2 of its list is not an item: "text"'),
        ([{"title": 7}], {}, "The `title` of item 1 is 7."),
        ([{"title": MOSS, "published": "yesterday"}], {}, 'The `published` of item 1 is "yesterday".'),
        ([{"title": MOSS}], {"by": "item.points"}, f"The item was '{MOSS}'."),
        ([{"title": MOSS, "n": 1}, {"title": QUAY, "n": "2"}], {"by": "item.n"}, f"`by` gave \"2\" for '{QUAY}'."),
        ([{"title": MOSS}], {"top": "{{ inputs.text }}"}, "`top` is '', but must be a whole number"),
    ],
)
def test_what_cannot_be_ranked_fails_with_its_place(given, value, fields, words):
    error = given(value, code=1, **fields)["error"]
    assert error["node"] == "best" and words in error["message"]


def test_text_that_a_guard_blocks_is_not_kept_as_a_story(project):
    project.write("workflows/a.json", feed("a", "Write to ann@example.com today"))
    nodes = {"news": node("fetch", sources=[{"feed": "a.json"}]), "g": node("guard", rules={"email": "block"})}
    project.workflow(flow("news -> best -> g, g.allowed -> out, g.blocked -> out2", best=node("rank"), **nodes))
    assert project.run()["output"] == "out2"
    assert b"Write to" in project.stored() and b"ann@example.com" not in project.stored()


@pytest.mark.parametrize(("top", "calls"), [({"top": 3}, 3), ({"top": "{{ inputs.n }}"}, 6), ({}, 20)])
def test_top_bounds_the_ceiling(project, top, calls):
    project.commit()
    nodes = {"news": node("fetch", sources=[{"feed": "https://example.com/"}]), "best": node("rank", **top)}
    inputs = {"inputs": {"n": {"type": "integer", "maximum": 6}}}
    project.workflow(
        flow("news -> best -> each -> a -> all -> out", inputs, each=node("map"), all=node("join"), **nodes)
    )
    assert project.cli("plan --base HEAD --json")["workflows"]["w"]["max_calls"] == calls


def test_lint_knows_item_and_not_value(project):
    news = node("fetch", sources=[{"feed": "https://example.com/"}])
    project.workflow(flow("news -> best -> out", news=news, best=node("rank", by="item.title", where="value.n")))
    assert [rule for _, _, rule in project.findings()] == ["template"]
