import pytest

from runner.content.items import item_handle
from runner.core.deadline import Deadline
from runner.records.reading import Reading
from runner.sources.opml.run import MAX_FEEDS
from tests.sources.shapes import column, rss, titles, warnings
from tests.support.web import Reply, redirect, serve


def opml(*outlines):
    """An outline is an address, or its own markup."""
    body = "".join(one if one.startswith("<") else f'<outline xmlUrl="{one}"/>' for one in outlines)
    return f'<?xml version="1.0"?>\n<opml version="2.0"><head><title>Mine</title></head><body>{body}</body></opml>'


def parts(reading):
    return [feed.reading.error or titles(feed.reading) for feed in reading.feeds]


def test_each_feed_has_its_own_name_limit_and_warning(site, fetch):
    site.routes = {"/a": rss("a1", "a2", "a3"), "/b": rss("b1", "b2", "b3", title="Bee"), "/cut": rss("c1")[:-16]}
    site.routes["/list"] = opml(
        f'<outline text="Folder"><outline text="Deeper"><outline text="Boats & Co" xmlUrl="{site.url}/a?x=1&copy=2"/>',
        '</outline></outline><outline text="A note"/><!-- <outline xmlUrl="/commented"/> -->',
        f'<OUTLINE text="{site.url}/b" XMLURL=" {site.url}/b "/>',
        '<outline title="Gone" xmlUrl="/gone"/><outline text="Cut" xmlUrl="/cut"/>',
        f"{site.url}/b",
        f"{site.url}/private-key",
    )
    record = fetch({"name": "Reader", "opml": f"{site.url}/list", "headers": {"X-Mine": "1"}}, limit=2)
    assert column(record, "source", "title") == [
        *[("Boats & Co", "a1"), ("Boats & Co", "a2"), ("Bee", "b1"), ("Bee", "b2"), ("Cut", "c1")]
    ]
    assert warnings(record) == [
        "Cut in Reader: the feed is cut off, so items may be missing",
        "Could not read Gone in Reader (HTTP 404).",
        f"Could not read feed 5 (127.0.0.1:{site.server_port}) in Reader (HTTP 404).",
    ]
    assert "/a?x=1&copy=2" in site.paths
    assert [request.path for request in site.requests if "x-mine" in request.headers] == ["/list"]


def test_a_list_whose_feeds_all_fail_is_an_outage(project, site, fetch):
    project.write("workflows/list.opml", opml(f"{site.url}/a", "gone.xml"))
    assert fetch({"opml": "list.opml"}, code=1)["error"]["message"] == (
        f"No source could be read: feed 1 (127.0.0.1:{site.server_port}) in list.opml (HTTP 404); "
        "gone.xml in list.opml (the file was not found)."
    )


def test_paths_are_relative_to_a_local_list_and_stay_in_the_repo(root, read):
    (root / "lists").mkdir()
    for path in (root / "lists/a.xml", root / ".env", root.parent / "outside.xml"):
        path.write_text(rss("Ferry"))
    (root / "lists/all.opml").write_text(opml("a.xml", "../../outside.xml", "../.env", f"file://{root}/lists/a.xml"))
    assert parts(read({"opml": "lists/all.opml"})) == [
        ["Ferry"],
        "the path leaves the repo",
        "the path is private: .env, .git, .venv and the state folder are never read",
        "only http and https addresses can be read",
    ]


def test_a_list_from_the_web_cannot_name_a_file(root, site, read):
    for name in ("a.xml", "c:a.xml"):
        (root / name).write_text(rss("Local"))
    site.routes["/"] = opml("a.xml", "c:a.xml", f"file://{root}/a.xml")
    assert parts(read({"opml": site.url})) == ["HTTP 404", *["only http and https addresses can be read"] * 2]


def test_a_list_from_the_web_reaches_no_private_host_but_its_own(root, site, read):
    with serve({"/": rss("Next door")}) as beside, serve({"/": rss("Inside")}) as inside:
        elsewhere = f"http://localhost:{inside.server_port}/"
        site.routes = {"/": opml(beside.url, elsewhere, "/away"), "/away": redirect(elsewhere)}
        refused = "localhost is not a public address"
        assert (parts(read({"opml": site.url})), inside.paths) == ([["Next door"], refused, refused], [])
        (root / "list.opml").write_text(opml(elsewhere))
        assert parts(read({"opml": "list.opml"})) == [["Inside"]]


def test_a_list_that_has_moved_may_name_its_old_host_and_its_new_one(site, read):
    old = f"http://localhost:{site.server_port}"
    site.routes = {"/": redirect(f"{site.url}/new"), "/new": opml(f"{old}/a", "/a"), "/a": rss("Ferry")}
    assert parts(read({"opml": old})) == [["Ferry"]] * 2


def test_the_policy_applies_to_its_feeds(root, site, read):
    (root / "list.opml").write_text(opml(site.url))
    reading = read({"opml": "list.opml"}, allowed_hosts=["example.com"])
    assert (parts(reading), site.paths) == (["policy.hosts does not allow 127.0.0.1"], [])


def test_a_feed_that_never_ends_does_not_cost_the_others(site, read):
    site.routes = {"/": opml("/slow", "/a"), "/slow": lambda request: Reply(site.trickle()), "/a": rss("Ferry")}
    reading = read({"opml": site.url}, deadline=Deadline().within(3, "It"))
    assert parts(reading) == ["it was not read before the time ran out", ["Ferry"]]


def test_a_list_that_is_cut_off_says_so(site, read):
    site.routes = {"/": opml("/a", "/b")[:-20], "/a": rss("Ferry")}
    reading = read({"opml": site.url})
    assert (parts(reading), reading.warnings) == ([["Ferry"]], ["the list is cut off, so feeds may be missing"])


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("", "it is empty"),
        ("<html><form>Sign in</form></html>", "it is a web page, not OPML"),
        (rss("Ferry"), "it is a feed, not OPML: write `feed` for `opml`"),
        ("{}", "it is not OPML"),
        (opml('<outline text="Notes"/>'), "it lists no feeds: none of its outlines has an xmlUrl"),
        (opml(*(f"/{n}" for n in range(MAX_FEEDS + 1))), "it lists more than 1,000 feeds"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_a_usable_list_is_named(site, read, body, error):
    site.routes["/"] = body
    assert (read({"opml": site.url}), site.paths) == (Reading(error=error), ["/"])


@pytest.mark.parametrize("form", ["listed", "unnamed", "named alike"])
def test_feeds_that_share_a_title_and_ids_lose_and_repeat_nothing(project, site, fetch, form):
    def feed(name, count):
        return rss(*({"guid": n, "title": f"{name}{n}"} for n in range(count)))

    site.routes = {"/a": [feed("a", 2), Reply(status=404), feed("a", 3)], "/b": [feed("b", 1), feed("b", 3)]}
    site.routes["/"] = opml("/a", "/b")
    name = {"name": "Harbour"} if form == "named alike" else {}
    sources = [{"opml": site.url}] if form == "listed" else [{"feed": f"{site.url}/{n}", **name} for n in "ab"]
    days = [fetch(*sources, new_only=True) for _ in range(3)]
    assert [column(day, "title") for day in days] == [["a0", "a1", "b0"], ["b1", "b2"], ["a2"]]
    assert len(set(map(item_handle, days[0]["outputs"]["news"]))) == 3
    assert column(days[0], "source", "id")[2] == (("Harbour", "0#2") if name else ("Harbour (2)", "0"))


def test_a_feed_that_gives_every_item_one_id_loses_nothing(site, fetch):
    site.routes["/"] = [rss(*({"guid": "x", "title": title} for title in day)) for day in ("ab", "cab")]
    assert [column(fetch({"feed": site.url}, new_only=True), "title") for _ in range(2)] == [["a", "b"], ["c"]]


def test_doctor_checks_each_feed(project, site, fetch):
    site.routes = {"/": opml('<outline text="A" xmlUrl="/a"/><outline text="B" xmlUrl="/b"/>'), "/a": rss("Ferry")}
    fetch({"name": "Mine", "opml": site.url})
    said = " ".join(project.cli("doctor", code=1).split())
    assert all(words in said for words in ("It has 2 feeds", "A in Mine", "B in Mine", "It cannot be read: HTTP 404"))
