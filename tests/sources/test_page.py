import os

import pytest

from runner.content.items import digest
from runner.records.reading import Reading
from tests.sources.shapes import STORY, article, column, page, rss, warnings
from tests.support.web import Reply, redirect, serve


def test_a_page_is_one_item(site, read):
    site.routes["/news"] = page(f"<nav><a href='/'>Home</a></nav>{article()}")
    item = {"id": digest(STORY), "title": "Winter ferry", "url": f"{site.url}/news?id=4", "source": "127.0.0.1"}
    address = f"{site.url}/news?id=4".replace("//", "//me:word@")
    assert read({"page": address}) == Reading([item | {"published": None, "text": STORY}])


def test_a_text_file_is_titled_by_its_first_line(root, read):
    (root / "notice.txt").write_text("Closed today\nBack tomorrow.")
    (item,) = read({"page": "notice.txt"}).items
    assert (item["title"], item["url"], item["source"]) == ("Closed today", None, "notice.txt")


def test_a_login_page_is_an_error(site, read):
    site.routes["/"] = page("<form><input type=password></form>")
    assert read({"page": site.url}) == Reading(error="it is a login page")


def test_an_address_with_a_secret_is_no_link(site, fetch):
    os.environ["PAGE_KEY"], site.routes["/"] = "planted-value", page(article())
    assert column(fetch({"page": site.url + "/?k=${PAGE_KEY}"}), "url") == [None]


def test_a_page_is_new_again_only_when_its_main_text_changes(site, fetch):
    head = '<meta property="article:published_time" content="2020-01-04">'
    versions = [(STORY, 1), (STORY, 2), (f"{STORY}\nIt was called off.", 2)]
    site.routes["/"] = [page(f"{article(text)}<footer>Visit {n}</footer>", head) for text, n in versions]
    days = [fetch({"page": site.url}, new_only=True, since="1d") for _ in versions]
    assert [column(day, "text") for day in days] == [[STORY], [], [versions[2][0]]]


def linked(name, link=None):
    return {"title": name, "link": link or f"/{name}", "description": "From the feed."}


def test_full_text_reads_what_is_kept_and_sums_up_its_failures(site, fetch):
    names = ["good", "dropped", "gone", "lost", "walled", "brief", "cut"]
    site.routes = {"/": rss("No link", *map(linked, names)), "/good": page(article()), "/brief": page("<p>Pay.</p>")}
    site.routes["/walled"] = page("Please sign in")
    record = fetch({"feed": site.url, "headers": {"X-Mine": "1"}}, full_text=True, exclude="dropped", limit=6)
    assert column(record, "text") == ["", STORY, *["From the feed."] * 4]
    assert warnings(record) == [
        "Could not read 3 of 5 articles, so the source's own text was kept: HTTP 404 (2); it is a login page (1)."
    ]
    assert sorted(site.paths) == ["/", "/brief", "/gone", "/good", "/lost", "/walled"]
    assert [request.path for request in site.requests if "x-mine" in request.headers] == ["/"]


def test_a_page_that_many_items_share_is_no_article_of_theirs(site, fetch):
    site.routes = {"/": rss(linked("v2", "/log#v2"), linked("v1", "/log#v1")), "/log": page(article())}
    record = fetch({"feed": site.url}, full_text=True, limit=1)
    assert (column(record, "text"), warnings(record), site.paths) == (["From the feed."], [], ["/"])


@pytest.mark.parametrize("way", ["another port", "a redirect", "from a file"])
def test_a_link_cannot_reach_a_private_address_other_than_its_source(project, site, fetch, way):
    with serve({"*": page(article())}) as inside:
        site.routes["/"] = rss(linked("a", "/away" if way == "a redirect" else inside.url))
        site.routes["/away"] = redirect(f"http://localhost:{inside.server_port}/")
        project.write("workflows/a.xml", site.routes["/"])
        record = fetch({"feed": "a.xml" if way == "from a file" else site.url}, full_text=True)
    assert (column(record, "text"), inside.paths) == (["From the feed."], [])
    assert "is not a public address" in warnings(record)[0]


def test_a_feed_and_a_page_that_never_end_cost_no_other_article(site, fetch):
    site.routes = {"/": rss(linked("slow"), linked("good")), "/good": page(article())}
    site.routes["/slow"] = lambda request: Reply(site.trickle())
    fetch({"page": f"{site.url}/good"})  # loads the libraries
    record = fetch({"feed": site.url}, {"name": "Slow", "feed": f"{site.url}/slow"}, full_text=True, timeout="4s")
    assert (column(record, "text"), len(warnings(record))) == (["From the feed.", STORY], 2)


def test_a_test_fetches_no_article(project, site):
    news = {"type": "fetch", "full_text": True, "sources": [{"feed": site.url}]}
    project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
    sources = {"news": [{"title": "a", "url": f"{site.url}/a", "text": "Short."}]}
    answer = f"1. [a]({site.url}/a)\n   Short."
    case = {"name": "full", "sources": sources, "expect": {"status": "succeeded", "answer": answer}}
    project.write("workflows/w.tests.yaml", {"cases": [case]})
    project.cli("test w")
    assert site.paths == []


def test_a_changed_page_is_not_lost_in_a_rank(project, site):
    site.routes["/"] = [page(article(text)) for text in (STORY, f"{STORY}\nIt was called off.")]
    nodes = {"news": {"type": "fetch", "new_only": True, "sources": [{"page": site.url}]}, "top": {"type": "rank"}}
    project.workflow({"nodes": nodes | {"out": {"type": "output"}}, "edges": ["news -> top -> out"]})
    assert [project.run()["status"] for _ in range(3)] == ["succeeded", "succeeded", "empty"]
