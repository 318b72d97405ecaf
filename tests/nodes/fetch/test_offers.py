"""Which story an item is, through `new_only`."""

import pytest

from runner.content.items import canonical_url, digest
from runner.ledger.state import State
from runner.ledger.tables import seen

SITE = "https://example.com"
MON, MON_LATER, TUE, APRIL = "2026-03-02T06:00:00Z", "2026-03-02T06:40:00Z", "2026-03-03T06:30:00Z", "2026-04-06T09:00Z"


def item(title, link=None, id=None, date=None, text=""):
    url = link and (SITE + link if link.startswith("/") else link)
    return {"title": title, "url": url, "id": id, "date_published": date, "content_text": text}


OTHER = item("Orchard opens", "/orchard", "other", "2026-03-01T06:00:00Z")
FERRY = "Ferry timetable changes"
SAME = {
    "a new link under one id": (item(FERRY, "/f?t=1", "41"), item(FERRY, "/news/ferry", "41")),
    "a new title under one id": (item(FERRY, "/f", "41"), item("Boats leave earlier", "/f", "41")),
    "a new title and link under one id and date": (item(FERRY, "/f", "41", MON), item("Boats", "/b", "41", MON)),
    "https, www and a slash": (item(FERRY, "http://example.com/f"), item(FERRY, "https://www.example.com/f/")),
    "a link that is also the id": [item(FERRY, link, link) for link in ("http://a.example/f", "https://a.example/f")],
    "tracking": (item(FERRY, "/f?b=2&a=1", text="1"), item(FERRY, "/f?a=1&ref=rss&b=2&at_link=x#top", text="2")),
    "an unknown parameter": (item(FERRY, "/f?session=1"), item(FERRY, "/f?session=2")),
    "a new id": (item(FERRY, "/f", "1", MON), item(FERRY, "/f", "2", MON)),
    "a new id and a mended title": (item("Ferry timtable changes", "/f", "1"), item(FERRY, "/f", "2")),
    "the same, posted again": (item("Ferry timtable changes", "/f", "1", MON), item(FERRY, "/f", "2", MON_LATER)),
    "a new id and another headline": (item(FERRY, "/f", "1", MON_LATER), item("Boats", "/f", "2", MON_LATER)),
    "a move to another site": (item(FERRY, "/f", "1", MON), item(FERRY, "https://new.example/9", "9", MON)),
    "no link, and an edit": (item(FERRY, date=MON, text="Soon."), item(FERRY, date=MON, text="In May.")),
}  # fmt: skip
NEW = {
    "a fixed link": (item("Gale warning for the coast", "/w", "1"), item("Flood warning for the coast", "/w", "2")),
    "a fixed link and no id": (item("Gale warning", "/w", date=MON), item("Flood warning", "/w", date=TUE)),
    "a second outage": (item("Storage is down", "/s", "1", MON), item("Storage is down", "/s", "2", APRIL)),
    "another that day": (item("Storage is down", "/s", "1", MON), item("Storage is down", "/s", "2", MON_LATER)),
    "its end": (item("Storage is down", "/s", "1", MON), item("Resolved: Storage is down", "/s", "2", MON_LATER)),
    "the opposite": (item("Storage is available", "/s", "1"), item("Storage is unavailable", "/s", "2")),
    "another number": (item("Release 1.4", "/changes", "1"), item("Release 1.5", "/changes", "2")),
    "an id that is a place in the list": (item(FERRY, "/f", "1"), item("Kiln relit", "/k", "1")),
    "a column": (item("Weekly notes", "/n?id=1", date=MON), item("Weekly notes", "/n?id=2", date=APRIL)),
    "a ref that is no tracking": (item("Docs for main", "/d?ref=main"), item("Notes on beta", "/d?ref=beta")),
}  # fmt: skip


@pytest.mark.parametrize("others", [[], [OTHER]], ids=["alone", "among others"])
@pytest.mark.parametrize("change", [*SAME, *NEW])
def test_a_changed_item(mornings, change, others):
    before, after = (SAME | NEW)[change]
    mornings.fetch(new_only=True)
    assert len(mornings.run(a=[before, *others])) == 1 + len(others)
    assert mornings.run(a=[after, *others]) == ([after["title"]] if change in NEW else [])
    assert mornings.run() == []


def test_a_look_alike_beside_the_story_is_new_and_a_twin_is_not(mornings, either_database):
    first, second = item("Storage is down", "/s", "1"), item("Storage is down", "/s", "2")
    mornings.fetch(new_only=True)
    assert mornings.run(a=[first, OTHER, OTHER | {"id": "again"}]) == ["Orchard opens", "Storage is down"]
    assert mornings.run(a=[second, first, OTHER | {"id": "again"}, OTHER]) == ["Storage is down"]
    assert mornings.record["outputs"]["news"][0]["id"] == "2"


@pytest.mark.parametrize("ids", ["123", [None] * 3])
def test_a_feed_of_one_item_may_say_the_same_again(mornings, ids):
    mornings.fetch(new_only=True)
    said = ["Gale warning", "All clear", "Gale warning"]
    assert [mornings.run(a=[item(title, "/w", id)]) for title, id in zip(said, ids, strict=True)] == [[t] for t in said]
    assert mornings.run() == []


def test_one_id_on_every_item_loses_none(mornings):
    ferry, orchard, kiln = (item(title, f"/{title}", "none") for title in ("Ferry", "Orchard", "Kiln"))
    mornings.fetch(new_only=True)
    days = [[ferry], [ferry, orchard], [kiln], [orchard, kiln, ferry]]
    assert [mornings.run(a=listing) for listing in days] == [["Ferry"], ["Orchard"], ["Kiln"], []]


def test_a_feed_that_stamps_its_items_with_the_time_of_the_request_repeats_nothing(mornings):
    mornings.fetch(new_only=True)
    days = [[item(title, "/show", f"{title}{date}", date) for title in ("Bees", "Kilns")] for date in (MON, TUE)]
    assert [mornings.run(a=listing) for listing in days] == [["Bees", "Kilns"], []]


def test_a_link_that_another_source_gave_is_seen_but_what_comes_there_later_is_not(mornings, either_database):
    mornings.fetch("ab", new_only=True)
    assert mornings.run(a=[item("See the warnings", "/w", "1")], b=[]) == ["See the warnings"]
    assert mornings.run(b=[item("Gale warning", "http://www.example.com/w/", "x")]) == []
    assert mornings.run(b=[item("Flood warning", "/w", "y")]) == ["Flood warning"]


def test_a_title_that_a_guard_blocks_is_not_stored(mornings, project):
    mornings.fetch(new_only=True)
    project.edit("workflows/w.yaml", "- news -> out", "- news -> g\n- g.allowed -> out\n- g.blocked -> no")
    project.edit(
        "workflows/w.yaml", "  out:", "  g: {type: guard, rules: {email: block}}\n  no: {type: output}\n  out:"
    )
    mornings.run(a=[item("Write to ann@example.org", "/a")])
    assert b"ann@example.org" not in project.stored()


def as_format_1(project, record, key):
    """Rewrites the seen set as that release wrote it."""
    database = State(project.root).database
    with database.write() as connection:
        for one in record["outputs"]["news"]:
            row = seen.update().where(seen.c.handle == digest(f"{one['source']}\n{one['id']}"))
            connection.execute(row.values(key=digest(key(one))))
        connection.execute(seen.update().values(traits=None, by_id=None, by_link=None, by_title=None, at=None))


def test_what_format_1_saw_at_its_own_link_stays_seen(mornings, project, either_database):
    mornings.fetch(new_only=True)
    mornings.run(a=[item(FERRY, "http://example.com/f?b=1&a=2", "1"), OTHER])
    as_format_1(project, mornings.record, lambda one: canonical_url(one["url"]))
    moved = item("Boats", "https://www.example.com/f/?b=1&a=2", "2")
    assert mornings.run(a=[moved, OTHER | {"url": f"{SITE}/orchard?ref=rss"}, item("Kiln", "/k")]) == ["Kiln"]
    assert mornings.run(a=[moved, OTHER | {"url": f"{SITE}/trees"}]) == []


@pytest.mark.parametrize("ids", ["123", [None] * 3])
def test_what_format_1_saw_at_a_shared_link_stays_seen_and_a_second_outage_comes(mornings, project, ids):
    down, back = item("Storage is down", "/s", ids[0], MON), item("Storage is back", "/s", ids[1], MON_LATER)
    mornings.fetch(new_only=True)
    mornings.run(a=[down, back])
    as_format_1(project, mornings.record, lambda one: f"{canonical_url(one['url'])}\n{one['title']}")
    assert mornings.run(a=[item("Storage is down", "/s", ids[2], "2099-01-01"), down, back]) == ["Storage is down"]
    assert mornings.run() == []


def test_what_format_1_saw_with_no_link_stays_seen(mornings, project):
    mornings.fetch(new_only=True)
    mornings.run(a=[item(FERRY, id="1")])
    as_format_1(project, mornings.record, lambda one: f"{mornings.site.url}/a\na\n1\n")
    assert mornings.run(a=[item(FERRY, id="1"), item("Kiln", id="2")]) == ["Kiln"]
