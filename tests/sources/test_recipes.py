"""The recipes in docs/guides/sources.md, against made-up content in each service's format."""

import json
import os
import re

import pytest
import yaml

from runner.sources.json.records import USUAL_FIELDS, USUAL_LISTS
from runner.sources.json.spec import Json
from tests.docs.manual import blocks, read
from tests.sources.shapes import column

(SHOWN,) = (block for block in blocks(read("docs/guides/sources.md")) if block.path == "workflows/recipes.yaml")
RECIPES = yaml.safe_load(SHOWN.text)["nodes"]["news"]["sources"]
WHEN, URL = "2027-01-04T06:00:00Z", "https://example.com/ferry"


def atom(entry):
    spaces = 'xmlns:media="http://search.yahoo.com/mrss/" xmlns:yt="http://www.youtube.com/xml/schemas/2015"'
    dates = "<published>2027-01-04T01:00:00-05:00</published><updated>2027-01-09T00:00:00+00:00</updated>"
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {spaces}><title>A</title><entry>{dates}{entry}</entry></feed>'


HIT = {"objectID": "41", "title": "Ferry", "url": URL, "created_at": "2027-01-04T06:00:00.000Z", "points": 57}
POST = {"name": "t3_a", "title": "Ferry", "url": URL, "created_utc": 1799042400.0, "selftext": "It runs."}
GITHUB = {"id": 41, "url": "https://api.example.com/41", "html_url": URL, "created_at": "2026-01-01T00:00:00Z"}
# By the path that is asked for: the reply, and what its item holds besides the title, link, date and text.
REPLIES = {
    "/api/v1/search": ({"hits": [HIT | {"story_text": "<i>It</i> runs."}], "nbHits": 1}, {"id": "41", "points": 57}),
    "/r/python/top/.rss": (
        atom(
            f'<id>t3_a</id><title>Ferry</title><link href="{URL}"/>'
            '<content type="html">&lt;!-- SC_OFF --&gt;&lt;div class="md"&gt;It runs.&lt;/div&gt;</content>'
        ),
        {"id": "t3_a"},
    ),
    "/r/python/top": ({"kind": "Listing", "data": {"children": [{"kind": "t3", "data": POST}]}}, {"id": "t3_a"}),
    "/api/query": (
        atom(
            f"<id>{URL}v1</id><title>\n  Ferry\n</title><summary>\n  It runs.\n</summary>"
            f'<link title="pdf" href="{URL}.pdf" rel="related"/><link href="{URL}" rel="alternate" type="text/html"/>'
        ),
        {"id": f"{URL}v1"},
    ),
    "/feeds/videos.xml": (
        atom(
            f'<id>yt:video:a</id><yt:videoId>a</yt:videoId><title>Ferry</title><link rel="alternate" href="{URL}"/>'
            "<media:group><media:title>Ferry</media:title><media:description>It runs.</media:description></media:group>"
        ),
        {"id": "yt:video:a"},
    ),
    "/repos/OWNER/REPO/releases": (
        [GITHUB | {"name": None, "tag_name": "Ferry", "body": "It runs.", "published_at": WHEN, "draft": False}],
        {"id": "41", "draft": False},
    ),
    "/repos/OWNER/REPO/pulls": (
        [GITHUB | {"number": 3, "title": "Ferry", "body": "It runs.", "updated_at": WHEN, "user": {"login": "bot"}}],
        {"number": 3, "author": "bot"},
    ),
}


def test_every_reply_has_its_recipe():
    assert len(RECIPES) == len(REPLIES)


@pytest.mark.parametrize("source", RECIPES, ids=[source["name"] for source in RECIPES])
def test_a_recipe_lints_and_gives_its_item(project, site, fetch, source):
    nodes = {"news": {"type": "fetch", "sources": [source]}, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["news -> out"]})
    assert project.findings() == []
    os.environ.update(dict.fromkeys(re.findall(r"\$\{(\w+)", str(source)), "planted-value"))
    site.routes = {path: reply if isinstance(reply, str) else json.dumps(reply) for path, (reply, _) in REPLIES.items()}
    record = fetch(json.loads(re.sub("https://[^/]+", site.url, json.dumps(source))))
    expected = {"title": "Ferry", "url": URL, "published": WHEN, "text": "It runs."}
    expected |= REPLIES[site.paths[0].partition("?")[0]][1]
    assert (record["status"], column(record, *expected)) == ("succeeded", [tuple(expected.values())])


def test_the_documented_defaults_are_the_real_ones():
    rows = dict(re.findall(r"^- `(\w+)`: (.+)$", Json.__doc__, re.MULTILINE))
    documented = {name: tuple(re.findall(r"`(\w+)`", row)) for name, row in rows.items()}
    assert documented == {"items": USUAL_LISTS, **USUAL_FIELDS}
