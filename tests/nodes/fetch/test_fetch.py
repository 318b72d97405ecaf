import json
import os
from datetime import timedelta
from urllib.parse import unquote

import pytest

from runner.core.times import iso, now
from tests.support.web import Reply, serve


def entry(title, hours_ago=None, url=None, text=""):
    dated = {} if hours_ago is None else {"date_published": iso(now() - timedelta(hours=hours_ago))}
    return {"id": title, "title": title, "url": url or f"https://example.com/{title}", "content_text": text, **dated}


def feed(*entries):
    items = [entry(given) if isinstance(given, str) else given for given in entries]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "Harbour", "items": items})


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def fetch(project, site):
    """Writes a workflow whose `news` reads /a, unless `sources` says otherwise."""

    def write(*edges, nodes=(), inputs=None, **fields):
        news = {"type": "fetch", "sources": [{"feed": f"{site.url}/a"}], **fields}
        workflow = {"nodes": {"news": news, "out": {"type": "output"}, **dict(nodes)}}
        project.workflow(workflow | {"edges": list(edges or ["news -> out"])} | ({"inputs": inputs} if inputs else {}))

    return write


def titles(record):
    return [item["title"] for item in record["outputs"].get("news", [])]


def test_sources_are_merged_newest_first_and_the_limit_is_for_each(project, site, fetch):
    site.routes = {"/a": feed(entry("a5", 5), entry("a1", 1), entry("a3", 3)), "/b": feed("undated", entry("b2", 2))}
    fetch(sources=[{"feed": f"{site.url}/a"}, {"feed": f"{site.url}/b"}], limit=2)
    assert titles(project.run()) == ["a1", "b2", "a3", "undated"]


def test_since_keeps_recent_and_undated_items(project, site, fetch):
    site.routes["/a"] = feed(entry("old", 25), entry("recent", 23), "undated")
    fetch(since="1d")
    assert titles(project.run()) == ["recent", "undated"]


def test_since_last_run_counts_from_the_last_good_one(project, site, fetch):
    old = entry("old", 500)
    site.routes["/a"] = [Reply(status=404), feed(old), feed(old, entry("later", -1))]
    fetch(since="last_run")
    project.run(code=1)
    assert [titles(project.run()), titles(project.run())] == [["old"], ["later"]]


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"include": "ai"}, ["AI rules", "Boats"]),
        ({"include": ["c++", "new   FERRY"]}, ["C++ 26", "Boats"]),
        ({"include": "AI", "exclude": "Rules", "limit": 1}, ["Boats"]),
        ({"include": "渡轮"}, ["新渡轮时刻表"]),
        ({"include": "cafe\u0301"}, ["Café’s end"]),
        ({"include": "café's"}, ["Café’s end"]),
        ({"include": ".*"}, []),
    ],
)
def test_include_and_exclude_match_whole_words_before_the_limit(project, site, fetch, fields, kept):
    boats = entry("Boats", text="A new\nferry, steered by AI.")
    site.routes["/a"] = feed("Rain again", "AI rules", "C++ 26", boats, "新渡轮时刻表", "Café’s end")
    fetch(**fields)
    assert titles(project.run()) == kept


def test_new_only_leaves_what_the_limit_cut_for_next_time(project, site, fetch):
    site.routes["/a"] = feed("a", "b", "c")
    fetch(new_only=True, limit=2)
    records = [project.run() for _ in range(3)]
    assert [(run["status"], titles(run)) for run in records] == [
        ("succeeded", ["a", "b"]),
        ("succeeded", ["c"]),
        ("empty", []),
    ]


def test_an_item_is_known_by_its_url_without_tracking(project, site, fetch):
    retitled = entry("A, updated", url="https://example.com/a?utm_source=rss#top")
    site.routes["/a"] = [feed("a"), feed(retitled, "b")]
    fetch(new_only=True)
    assert [titles(project.run()), titles(project.run())] == [["a"], ["b"]]


def test_entries_that_share_one_page_are_told_apart_even_if_only_one_is_recent(project, site, fetch):
    def release(title, hours_ago):
        return entry(title, hours_ago, "https://example.com/changelog")

    site.routes["/a"] = [feed(release("v2", 1), release("v1", 50)), feed(release("v3", 1), release("v2", 50))]
    fetch(new_only=True, since="1d")
    assert [titles(project.run()), titles(project.run())] == [["v2"], ["v3"]]


def test_items_that_were_failed_skipped_or_cut_are_not_seen(project, site, fetch):
    site.routes["/a"] = feed("first", "second", "third")
    nodes = {"each": {"type": "map", "max_tasks": 2}, "all": {"type": "join"}}
    nodes["work"] = {"type": "agent", "on_error": "skip"}
    fetch("news -> each -> work -> all -> out", nodes=nodes, new_only=True)
    project.run(replies={"work": [{"error": 400}] * 2}, code=1)
    partly = project.run(replies={"work": [{"when": "first", "error": 400}, {"when": "second", "text": "Done"}]})
    assert titles(partly) == ["first", "second", "third"]
    assert titles(project.run(replies={"work": ["Done"] * 2})) == ["first", "third"]


def test_each_schedule_has_its_own_seen_set(project, site, fetch):
    site.routes["/a"] = feed("a")
    fetch(new_only=True)
    for name in ("one", "two"):
        project.write(f"schedules/{name}.yaml", {"workflow": "w", "every": "1h"})
    commands = ["run w", "schedules trigger one", "schedules trigger two", "schedules trigger one"]
    assert [titles(project.cli(f"{command} --json")) for command in commands] == [["a"], ["a"], ["a"], []]


def test_a_quiet_day_leaves_by_empty_but_an_outage_fails(project, site, fetch):
    site.routes["/a"] = [feed(), Reply(status=404)]
    fetch("news -> out", "news.empty -> quiet", nodes={"quiet": {"type": "output"}})
    record = project.run()
    assert (record["output"], record["answer"], record["decisions"]) == ("quiet", "Nothing new.", {"news": ["empty"]})
    assert project.run(code=1)["error"]["kind"] == "source"


def test_a_failed_source_is_a_warning_unless_nothing_else_is_new(project, site, fetch):
    site.routes["/a"] = [feed("a"), feed()]
    fetch(sources=[{"feed": f"{site.url}/a"}, {"feed": f"{site.url}/gone", "name": "Gone"}, {"feed": "${UNSET_URL}"}])
    record = project.run()
    assert (record["status"], titles(record)) == ("degraded", ["a"])
    unset, gone = (warning["message"] for warning in record["warnings"])
    assert unset == "Could not read ${UNSET_URL} (UNSET_URL is not set)."
    assert gone.startswith("Could not read Gone (") and "404" in gone
    assert project.run(code=1)["error"]["kind"] == "source"


def test_fields_are_templates_that_keep_their_type(project, site, fetch):
    site.routes = {"/a": feed("boat a", "boat b", "bus"), "/b": feed("bus too", "boat c")}
    inputs = {"feeds": [f"{site.url}/a", f"{site.url}/b"], "words": ["boat"], "count": 1, "hours": 5}
    fetch(
        inputs={name: {"default": value} for name, value in inputs.items()},
        sources=[{"feed": "{{ inputs.feeds }}", "headers": {"X-Key": "${FEED_KEY}"}}],
        include="{{ inputs.words }}",
        limit="{{ inputs.count }}",
        since="{{ inputs.hours }}h",
    )
    os.environ["FEED_KEY"] = "planted-value"
    assert titles(project.run()) == ["boat a", "boat c"]
    assert [request.headers["x-key"] for request in site.requests] == ["planted-value"] * 2


@pytest.mark.parametrize("form", ["address", "addresses", "sources", "beside a secret"])
def test_an_input_is_never_read_for_secrets_or_templates(project, site, fetch, form):
    os.environ.update(FEED_KEY="planted-value", SITE=site.url)
    site.routes["/a"], path = feed("a"), "/a?${FEED_KEY}&{{7*7}}"
    given, sources = {
        "address": (site.url + path, [{"feed": "{{ inputs.given }}"}]),
        "addresses": ([site.url + path], [{"feed": "{{ inputs.given }}"}]),
        "sources": ([{"feed": site.url + path}], "{{ inputs.given }}"),
        "beside a secret": (path, [{"feed": "${SITE}{{ inputs.given }}"}]),
    }[form]
    fetch(inputs={"given": {"default": given}}, sources=sources)
    project.run()
    assert [unquote(sent) for sent in site.paths] == [path]


@pytest.mark.parametrize(
    ("field", "given", "words"),
    [
        ("limit", 0, "`limit` is 0, but must be at least 1"),
        ("since", "yesterday", "must be last_run, or a duration"),
        ("limit", "{{ 1 }}", "never rendered"),
        ("sources", [], "`sources` is empty"),
    ],
)
def test_a_template_that_gives_a_wrong_value_fails_the_run(project, site, fetch, field, given, words):
    fetch(inputs={"given": {"default": given}}, **{field: "{{ inputs.given }}"})
    error = project.run(code=1)["error"]
    assert (error["kind"], words in error["message"], site.paths) == ("input", True, [])
