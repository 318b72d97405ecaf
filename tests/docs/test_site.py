"""The manual as a site."""

import functools
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lxml.html
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.docs.manual import PAGES, ROOT, read
from tests.web.conftest import page  # noqa: F401 - a fixture

ZENSICAL = Path(sys.executable).with_name("zensical")


def listed(entry):
    if isinstance(entry, str):
        return [f"docs/{entry}"]
    return [path for inner in (entry.values() if isinstance(entry, dict) else entry) for path in listed(inner)]


def test_the_navigation_lists_every_page_once():
    navigation = tomllib.loads(read("zensical.toml"))["project"]["nav"]
    assert sorted(["README.md", *listed(navigation)]) == sorted(PAGES)


@pytest.fixture
def built(tmp_path):
    if not ZENSICAL.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make docs` installs the site's builder.")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "zensical.toml", tmp_path)
    subprocess.run([ZENSICAL, "build", "--strict"], cwd=tmp_path, check=True)
    return tmp_path / "site"


@pytest.fixture
def site(built):
    files = functools.partial(SimpleHTTPRequestHandler, directory=built)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def outline(html):
    return [element.tag for element in html.iter("h2", "h3", "h4", "li", "pre", "td")]


@pytest.mark.slow
def test_each_page_has_the_headings_lists_and_tables_that_it_has_on_github(built):
    """The site's Markdown is not CommonMark. It needs a blank line above a list, and four spaces inside one."""
    for source in built.with_name("docs").rglob("*.md"):
        folder = source.relative_to(built.with_name("docs")).with_suffix("").as_posix().removesuffix("index")
        shown = lxml.html.parse(built / folder / "index.html").find(".//article")
        expected = lxml.html.fromstring(MarkdownIt().enable("table").render(source.read_text("utf-8")))
        assert outline(shown) == outline(expected), source


@pytest.mark.slow
def test_a_search_leads_to_its_section_and_nothing_comes_from_another_host(site, page):  # noqa: F811
    outside = []
    page.route(lambda url: not url.startswith(site), lambda route: (outside.append(route.request.url), route.abort()))
    for path in ("explanation/architecture/", "reference/nodes/", ""):
        page.goto(site + path)
    page.get_by_role("button", name="Search").click()
    page.get_by_role("combobox").fill("port-capacity")
    page.locator("a[href$='#port-capacity']").first.click()
    expect(page).to_have_title("Lint rules - Cronograph")
    assert outside == []
