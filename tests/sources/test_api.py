import json
import os

import pytest

from runner.records.reading import Reading
from runner.sources.json.run import MAX_PAGES
from tests.sources.shapes import column, titles, warnings
from tests.support.web import Reply, redirect, serve


@pytest.fixture
def read_json(root, read):
    def read_json(data, **fields):
        (root / "api.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return read({"json": "api.json", **fields})

    return read_json


def test_paths_pick_the_fields_and_the_rest_stay(site, read):
    post = {"n": 7, "head": {"en": "<b>Ferry</b> &amp; bus"}, "links": [{"href": "/p/7"}], "a.b": "Dotted", "url": "x"}
    site.routes["/api"] = json.dumps({"data": {"posts": [post]}})
    fields = {"id": "n", "title": ["head.no", "head.en"], "url": "links.0.href", "text": "a.b", "votes": "n"}
    item = {"id": "7", "title": "Ferry & bus", "url": f"{site.url}/p/7", "source": "127.0.0.1", "published": None}
    assert read({"json": f"{site.url}/api", "items": "data.posts", "fields": fields}) == Reading(
        [post | item | {"text": "Dotted", "votes": 7}]
    )


@pytest.mark.parametrize("wrapper", [None, "items", "widgets"])
def test_the_usual_names_need_no_paths(read_json, wrapper):
    post = {"name": "Ferry", "url": "https://api.example/1", "html_url": "https://example.com/1", "body": "Runs."}
    other = {"tags": []} if wrapper == "items" else {"count": 1}
    (item,) = read_json({**other, wrapper: [post]} if wrapper else [post]).items
    assert [item[key] for key in ("title", "url", "text")] == ["Ferry", "https://example.com/1", "Runs."]


@pytest.mark.parametrize(
    ("written", "published"),
    [
        *[
            (written, "2027-01-04T06:00:00Z")
            for written in (1799042400, 1799042400.5, 1799042400123, "1799042400", "2027-01-04T07:00:00+01:00")
        ],
        ("20270104", "2027-01-04T00:00:00Z"),
        *[(written, None) for written in (0, -5, True, 1e300, 10**40, "soon", {}, None)],
    ],
)
def test_dates(read_json, written, published):
    assert read_json([{"title": "Ferry", "date": written}]).items[0]["published"] == published


def test_extra_fields_can_be_stored_and_pass_for_nothing_else(read_json):
    deep = "[" * 200 + "]" * 200
    (item,) = read_json(
        f'[{{"title": "Ferry", "result": "![x](y)", "source": 1, "n": NaN, "s\\u0000": "a\\ud800", "deep": {deep}}}]'
    ).items
    assert json.dumps(item.pop("deep")) == "[" * 19 + "null" + "]" * 19
    assert item == {"id": item["id"], "title": "Ferry", "url": None, "source": "api.json", "published": None} | {
        **{"text": "", "result_": "![x](y)", "source_": 1, "n": None, "s": "a"}
    }


def test_a_bad_item_costs_only_itself_and_a_mistyped_path_is_named(read_json):
    reading = read_json([None, {"title": {}}, {"title": "Ferry"}, "Bus"], fields={"url": "lnk", "text": "optional"})
    assert (titles(reading), reading.warnings) == (
        ["Ferry", "Bus"],
        ["no item has `lnk`, so `fields.url` gives nothing", "skipped 2 items with no readable title, text or link"],
    )


@pytest.mark.parametrize(
    ("data", "items", "error"),
    [
        ([], None, None),
        ("", None, "it is empty"),
        ("<html>Sign in</html>", None, "it is a web page or XML, not JSON"),
        ('[{"a": 1},\n {', None, "it is not valid JSON at line 2, column 3"),
        ("[" * 100_000, None, "it is nested too deeply"),
        ({"a": [], "b": []}, None, "set `items` to the path of its list of items; its keys are a, b"),
        ({"errors": [{"title": "No"}]}, None, "set `items` to the path of its list of items; its keys are errors"),
        ({"message": "Slow down"}, "hits", "it has no `hits`; its keys are message"),
        ({"data": {"posts": []}}, "data", "`data` is not a list; its keys are posts"),
        ([{"n": 1}], None, "none of its items has a title, text or link: set `fields`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_gives_no_items_is_named(read_json, data, items, error):
    assert read_json(data, **({"items": items} if items else {})) == Reading(error=error)


def listing(names, then=None):
    link = {"Link": f'</first>; rel="prev"; title="a, <b>", <{then}>; rel="next last"'} if then else {}
    return Reply(json.dumps([{"title": name} for name in names]), headers=link)


def test_pages_are_followed_only_up_to_the_limit(site, fetch):
    site.routes = {"/1": listing("ab", "2"), "/2": listing("cd", f"{site.url}/3"), "/3": listing("e")}
    assert (column(fetch({"json": f"{site.url}/1"}, limit=3), "title"), site.paths) == (list("abc"), ["/1", "/2"])


@pytest.mark.parametrize("back", ["/1", "/2#again", "/moved"])
def test_a_circle_ends_and_overlapping_pages_repeat_nothing(site, fetch, back):
    site.routes = {"/1": listing("ab", "/2"), "/2": listing("bc", back), "/moved": redirect("/2")}
    record = fetch({"json": f"{site.url}/1"})
    assert (column(record, "title"), warnings(record)) == (list("abc"), [])
    assert site.paths == ["/1", "/2", *(["/moved", "/2"] if back == "/moved" else [])]


def test_endless_pages_stop_at_the_cap(site, fetch):
    site.routes["*"] = lambda request: listing([request.path], f"/{len(site.requests)}")
    record = fetch({"name": "API", "json": site.url}, limit=1000)
    assert (len(site.paths), warnings(record)) == (MAX_PAGES, ["API: it has more than the 20 pages that were read"])


def test_headers_and_passwords_stay_with_their_origin(site, fetch):
    os.environ["WORD"] = "planted-value"
    with serve({"/3": listing("c")}) as other:
        site.routes = {"/1": listing("a", "/2"), "/2": listing("b", f"{other.url}/3")}
        record = fetch({"json": f"{site.url}/1".replace("//", "//me:${WORD}@"), "headers": {"X-Mine": "1"}})
    sent = [sorted(one.headers.keys() & {"authorization", "x-mine"}) for one in site.requests + other.requests]
    assert (column(record, "title"), sent) == (list("abc"), [["authorization", "x-mine"]] * 2 + [[]])


@pytest.mark.parametrize("redirected", [False, True])
def test_a_next_page_is_on_no_private_host_but_the_apis_own(site, fetch, redirected):
    with serve({"/": listing("b")}) as inside:
        elsewhere = f"http://localhost:{inside.server_port}/"
        site.routes = {"/": listing("a", "/away" if redirected else elsewhere), "/away": redirect(elsewhere)}
        record = fetch({"name": "API", "json": site.url})
    warning = "API: page 2 could not be read (localhost is not a public address), so items may be missing"
    assert (column(record, "title"), warnings(record), inside.paths) == (["a"], [warning], [])


def test_a_later_page_that_fails_keeps_the_earlier_ones(site, fetch):
    site.routes = {"/1": listing("a", "/gone"), "/2": listing("b", "/slow")}
    site.routes["/slow"] = lambda request: Reply(site.trickle())
    record = fetch(*({"name": n, "json": f"{site.url}/{n}"} for n in "12"), timeout="3s")
    assert column(record, "title") == ["a", "b"]
    assert warnings(record) == [
        "1: page 2 could not be read (HTTP 404), so items may be missing",
        "2: page 2 could not be read (the time ran out), so items may be missing",
    ]
