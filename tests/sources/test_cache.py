import json
import os

import pytest

from runner.security import secrets
from runner.sources import cache
from tests.sources.shapes import column, rss, titles
from tests.support.web import Reply, redirect

MONDAY = "Mon, 06 Jan 2025 06:00:00 GMT"


def conditional(body, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()} or {"etag": '"1"'}

    def reply(request):
        asked = {request.headers.get("if-none-match"), request.headers.get("if-modified-since")}
        return Reply(status=304) if asked & set(headers.values()) else Reply(body, headers=headers)

    return reply


def conditions(site):
    return [[value for name, value in sent.headers.items() if name.startswith("if-")] for sent in site.requests]


@pytest.fixture
def kept(root):
    return lambda: sorted((root / ".cronograph/cache/http").glob("*"))


@pytest.mark.parametrize("validator", [{"etag": 'W/"1"'}, {"last_modified": MONDAY}])
def test_a_304_gives_the_same_items(site, read, validator):
    body = rss({"title": "Паром", "link": "a"}).encode("koi8-r")
    site.routes["/news/"] = conditional(body, content_type="text/xml; charset=koi8-r", **validator)
    first, second = (read({"feed": f"{site.url}/news/"}) for _ in range(2))
    assert (titles(first), second, conditions(site)) == (["Паром"], first, [[], [*validator.values()]])


def test_a_change_replaces_what_was_kept_and_an_outage_is_not_hidden(site, read):
    site.routes["/"] = [
        conditional(rss("Old")),
        conditional(rss("New"), etag="2"),
        Reply(status=404),
        Reply(status=304),
    ]
    readings = [read({"feed": site.url}) for _ in range(4)]
    assert [reading.error or titles(reading) for reading in readings] == [["Old"], ["New"], "HTTP 404", ["New"]]


def test_what_a_failed_run_fetched_comes_again_after_a_304(project, site):
    site.routes["/"] = conditional(rss("Ferry"))
    nodes = {"news": {"type": "fetch", "new_only": True, "sources": [{"feed": site.url}]}, "write": {"type": "agent"}}
    project.workflow({"nodes": nodes | {"out": {"type": "output"}}, "edges": ["news -> write -> out"]})
    project.run(replies={"write": [{"error": 400}]}, code=1)
    assert [column(project.run(replies={"write": ["Done"]}), "title") for _ in range(2)] == [["Ferry"], []]
    assert conditions(site) == [[], ['"1"'], ['"1"']]


def test_a_kept_page_still_leads_to_the_next(site, fetch):
    site.routes = {"/1": conditional('["a"]', etag="1", link="</2>; rel=next"), "/2": conditional('["b"]')}
    assert [column(fetch({"json": f"{site.url}/1"}), "title") for _ in range(2)] == [["a", "b"]] * 2
    assert conditions(site) == [[], [], ["1"], ['"1"']]


def test_other_headers_or_another_redirect_never_get_what_was_kept(site, read):
    site.routes = {"/": [redirect("/a"), redirect("/b")], "/a": conditional(rss("a")), "/b": conditional(rss("b"))}
    assert [titles(read({"feed": site.url})) for _ in range(2)] == [["a"], ["b"]]
    read({"feed": site.url, "headers": {"X-User": "2"}})
    assert conditions(site)[-1] == []


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"Fe", b"Me")])
def test_a_damaged_entry_is_downloaded_again(site, read, kept, damage):
    site.routes["/"] = conditional(rss("Ferry"))
    read({"feed": site.url})
    kept()[0].write_bytes(damage(kept()[0].read_bytes()))
    assert [titles(read({"feed": site.url})) for _ in range(2)] == [["Ferry"]] * 2
    assert conditions(site) == [[], [], ['"1"']]


def test_a_cache_that_cannot_be_written_costs_nothing(root, site, read):
    site.routes["/"] = conditional(rss("Ferry"))
    (root / "taken").write_text("")
    assert titles(read({"feed": site.url}, cache=root / "taken")) == ["Ferry"]


def test_a_304_that_was_not_asked_for_is_an_error(site, read):
    site.routes["/"] = Reply(status=304)
    assert read({"feed": site.url}).error == "HTTP 304"


def test_the_request_is_not_stored(project, site, fetch):
    os.environ["FEED_KEY"], site.routes["*"] = "planted-value", conditional(rss("Ferry"))
    fetch({"feed": site.url + "/${FEED_KEY}?k=${FEED_KEY}", "headers": {"X-Key": "${FEED_KEY}"}})
    assert len(list((project.home / "cache/http").iterdir())) == 1
    assert b"planted-value" not in project.stored()


@pytest.mark.parametrize(
    "reply",
    [
        conditional('["planted/&value"]'),
        conditional('["planted\\/&amp;value"]'),
        conditional('["planted/&value"]'.encode("utf-16")),
        conditional('["a"]', etag="1", link="</?k=planted%2F%26value>; rel=prev"),
        conditional('["https://example.com/feed?api_key=1"]'),
        conditional('["https://me:word@example.com/feed"]'),
        conditional('["a"]', etag="1", cache_control="private, no-store"),
        Reply(f"HTTP/1.0 200 OK\r\nDate: {MONDAY}\r\nLast-Modified: {MONDAY}\r\n\r\n{json.dumps(['a'])}", status=None),
    ],
)
def test_a_reply_that_holds_a_secret_or_cannot_be_trusted_later_is_not_kept(site, read, kept, reply):
    secrets.hide("KEY", "planted/&value")
    site.routes["/"] = [conditional('["Earlier"]', etag="0"), reply]
    assert [(len(read({"json": site.url}).items), len(kept())) for _ in range(2)] == [(1, 1), (1, 0)]


@pytest.mark.parametrize(("limit", "value"), [("MAX_REPLIES", 2), ("MAX_BYTES", 2_900)])
def test_what_was_used_longest_ago_is_dropped(site, read, kept, monkeypatch, limit, value):
    site.routes["*"] = conditional(rss("Ferry") + " " * 1_000)
    monkeypatch.setattr(cache, limit, value)
    for name in "abacab":
        read({"feed": f"{site.url}/{name}"})
        for file in kept():
            os.utime(file, (0, file.stat().st_mtime - 60))
    assert [bool(asked) for asked in conditions(site)] == [False, False, True, False, True, False]
