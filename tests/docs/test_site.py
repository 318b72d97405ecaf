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

import pytest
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
def site(tmp_path):
    if not ZENSICAL.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make docs` installs the site's builder.")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "zensical.toml", tmp_path)
    subprocess.run([ZENSICAL, "build", "--strict"], cwd=tmp_path, check=True)
    files = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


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
