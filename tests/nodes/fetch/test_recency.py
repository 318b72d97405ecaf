import random
from collections import Counter
from datetime import timedelta

import pytest

from runner.core.times import iso, now
from runner.ledger.state import State
from runner.ledger.tables import outbox, windows
from runner.outbox import sending
from tests.support.web import Reply

with_and_without_new_only = pytest.mark.parametrize("new_only", [False, True])


def item(title, date):
    return {"title": title, "url": f"https://example.com/{title}", "date_published": date}


@with_and_without_new_only
def test_an_item_that_is_listed_late_comes_once_unless_it_is_over_a_week_late(mornings, new_only, either_database):
    mornings.fetch(since="last_run", new_only=new_only)
    listing = [item("first", mornings.ago(1))]
    assert mornings.run(a=listing) == ["first"]
    listing += [item("late", mornings.ago(24 * 6)), item("stale", mornings.ago(24 * 9))]
    assert [mornings.run(a=listing), mornings.run()] == [["late"], []]


@with_and_without_new_only
@pytest.mark.parametrize("was_read", [True, False])
def test_a_source_that_was_down_for_weeks_loses_nothing(mornings, new_only, was_read):
    mornings.fetch("ab", since="last_run", new_only=new_only)
    mornings.run(a=[], b=[] if was_read else None)
    missed = item("missed", mornings.ago(2))
    for day in range(3):
        assert mornings.run(a=[item(f"a{day}", mornings.ago(1))], b=None) == [f"a{day}"]
        mornings.slot += timedelta(days=9)
    assert [mornings.run(b=[missed]), mornings.run()] == [["missed"], []]


def test_the_feeds_of_a_list_that_was_down_lose_nothing(mornings):
    sources = [{"opml": f"{mornings.site.url}/list"}, {"feed": f"{mornings.site.url}/a"}]
    mornings.fetch(None, instead={"sources": sources, "since": "last_run"})
    missed = item("missed", mornings.ago(2))
    assert mornings.run(a=[item("a", mornings.ago(1))], b=[missed]) == ["a"]
    mornings.site.routes["/list"] = '<opml><body><outline xmlUrl="/b"/></body></opml>'
    assert [mornings.run(), mornings.run()] == [["missed"], []]


@with_and_without_new_only
def test_a_series_with_no_windows_goes_on_from_its_last_good_run(mornings, project, new_only):
    mornings.fetch(since="last_run", new_only=new_only, limit=1)
    listing = [item("given", mornings.ago(1)), item("cut", mornings.ago(2))]
    mornings.run(a=listing)
    with State(project.root).database.write() as connection:  # as format 1 left it
        connection.execute(windows.delete())
    assert [mornings.run(a=[item("new", mornings.ago(1)), *listing]), mornings.run()] == [["new"], []]


def test_turning_new_only_off_and_on_repeats_nothing(mornings):
    listing = []
    for day, new_only in enumerate([True, False, True, True]):
        mornings.fetch(since="last_run", new_only=new_only)
        listing.append(item(f"day{day}", mornings.ago(1)))
        assert mornings.run(a=listing) == [f"day{day}"]


def test_a_backfill_of_an_early_slot_counts_from_the_run_before_it_and_moves_nothing(mornings):
    mornings.fetch(since="last_run")
    start, listing = mornings.slot, [item("first", mornings.ago(1)), item("second", mornings.ago(-23))]
    mornings.run(a=listing[:1])
    mornings.slot = start + timedelta(days=20)
    assert mornings.run(a=listing) == ["second"]
    mornings.slot = start + timedelta(days=1)
    assert mornings.run() == ["second"]
    mornings.slot = start + timedelta(days=21)
    assert mornings.run() == []


def test_a_date_far_in_the_future_comes_last(mornings, project):
    listing = [item("2099", "2099-03-02T06:00:00Z"), item("soon", iso(now() + timedelta(hours=9)))]
    listing.append(item("past", mornings.ago(50)))
    mornings.fetch(limit=2)
    assert mornings.run(a=listing) == ["soon", "past"]
    mornings.fetch()
    project.edit("workflows/w.yaml", "- news -> out", "- news -> top -> out\n- news -> by -> also")
    nodes = "  top: {type: rank}\n  by: {type: rank, by: item.published}\n  also: {type: output}\n  out:"
    project.edit("workflows/w.yaml", "  out:", nodes)
    mornings.run()
    for node in ("top", "by"):
        assert [story["title"] for story in mornings.record["outputs"][node]] == ["soon", "past", "2099"]


def test_a_date_in_another_language_is_read_and_one_that_cannot_be_is_a_warning(mornings):
    listing = [item("old", "Mi, 14 Okt 2020 09:00:00 +0200"), item("odd", "last Tuesday"), item("none", "0001-01-01")]
    mornings.fetch(since="24h", new_only=True)
    assert mornings.run(a=listing) == ["odd", "none"]
    assert [warning["message"] for warning in mornings.record["warnings"]] == [
        "a: `since` kept 1 item with a date that cannot be read, such as 'last Tuesday'"
    ]
    assert set(mornings.record["outputs"]["news"][0]) == {"id", "title", "url", "source", "published", "text"}
    assert (mornings.run(), mornings.record["warnings"]) == ([], [])


WORDS = ["amber", "birch", "cedar", "delta", "fjord", "gorse", "heron", "inlet", "juniper", "kelp", "marsh", "otter"]


class Publisher:
    """A feed with one of the habits that real ones have. `text` is the story's true name."""

    def __init__(self, name, chance):
        self.name, self.chance, self.stories, self.listed = name, chance, [], set()
        self.habit = chance.choice(["ids", "no ids", "one id", "one link", "status page"])

    def publish(self, mornings):
        for _ in range(self.chance.randint(0, 3)):
            words = ["Storage is down"] if self.habit == "status page" else self.chance.sample(WORDS, 4)
            date, delay = mornings.ago(self.chance.uniform(0, 23)), self.chance.choice([0, 0, 0, 1, 3])
            shown = mornings.slot + timedelta(days=delay)
            self.stories.append((f"{self.name}{len(self.stories)}", " ".join(words), date, shown))

    def listing(self, slot):
        pick = self.chance.choice
        items = []
        for name, title, date, shown in self.stories:
            page = "home" if self.habit in ("one link", "status page") else name
            url = f"{pick(['http', 'https'])}://{pick(['', 'www.'])}{self.name}.example/{page}{pick(['', '/'])}"
            url += pick(["", "?ref=rss", "?utm_source=a", f"?t={pick(range(9))}" if self.habit == "ids" else ""])
            id = {"no ids": None, "one id": "none"}.get(self.habit, name)
            if shown <= slot:
                items.append({"id": id, "title": title, "url": url, "date_published": date, "content_text": name})
        return self.chance.sample(items, len(items))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "fields", [{"new_only": True, "limit": 4}, {"since": "last_run"}, {"new_only": True, "since": "last_run"}], ids=str
)
def test_over_random_days_every_story_is_delivered_exactly_once(mornings, project, fields, seed, monkeypatch):
    chance = random.Random(f"{seed}{fields}")
    publishers = [Publisher(name, chance) for name in "abcd"]
    mornings.fetch("abcd", deliver=True, **{"limit": 100} | fields)
    monkeypatch.setattr(sending, "ATTEMPTS", 1)
    delivered = Counter()
    for day in range(18):
        stormy = day < 11
        for publisher in publishers if stormy else ():
            publisher.publish(mornings)
        feeds = {p.name: None if stormy and chance.random() < 0.25 else p.listing(mornings.slot) for p in publishers}
        mornings.site.routes["/hook"] = Reply(status=503 if stormy and chance.random() < 0.3 else 200)
        mornings.run(**feeds)
        if [sent["status"] for sent in mornings.record["deliveries"]] == ["sent"]:
            delivered.update(story["text"] for story in mornings.record["outputs"]["news"])
    assert delivered == {name: 1 for publisher in publishers for name, *_ in publisher.stories}
    with State(project.root).database.read() as connection:
        assert {row.status for row in connection.execute(outbox.select())} <= {"sent", "failed"}
