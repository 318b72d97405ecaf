import contextlib
import os
import shutil
from dataclasses import dataclass, field

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from runner.ledger import runs
from runner.ledger.state import State
from runner.web.server import serving
from runner.web.site import Backend
from tests.web import history

TOKEN = "a-token-for-the-tests"


@dataclass
class Served:
    """A real server on loopback. No daemon stands behind it, so what it queues stays queued."""

    state: State
    commits: list
    live: object
    faults: list = field(default_factory=list)
    wakes: list = field(default_factory=list)
    token = TOKEN

    def start(self, stack):
        backend = Backend(self.state, lambda: self.live, lambda: self.faults, lambda: self.wakes.append(1))
        self.url = stack.enter_context(serving(backend, "127.0.0.1", 0))

        def client(**headers):
            return stack.enter_context(httpx.Client(base_url=self.url, headers=headers, timeout=60))

        self.api, self.stranger = client(authorization=f"Bearer {TOKEN}"), client()
        self._browser = client(origin=self.url)

    @property
    def browser(self):
        """Signed in as Reviewer."""
        if not self._browser.cookies:
            assert self._browser.post("/sign-in", data={"token": TOKEN, "name": "Reviewer"}).status_code == 303
        return self._browser

    def fill(self, count=90):
        return history.fill(self.state, self.live, self.commits, count)

    def waiting(self, candidate="A draft.", **more):
        return history.waiting(self.state, self.live, candidate, **more)

    def add(self, **columns):
        with self.state.database.write() as connection:
            return runs.add(connection, **self.live.columns("morning-brief") | {"trigger": "manual", **columns})

    def row(self, run_id):
        with self.state.database.read() as connection:
            return runs.get(connection, run_id)


@pytest.fixture
def site(project, request):
    if "either_database" in request.fixturenames:
        request.getfixturevalue("either_database")
    os.environ["CRONOGRAPH_TOKEN"] = TOKEN
    commits, state = history.write_repo(project), State(project.root)
    served = Served(state, commits, history.apply(project, state))
    with contextlib.ExitStack() as stack:
        served.start(stack)
        yield served


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser test needs `chromium` on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        page = browser.new_page()
        page.set_default_timeout(120_000)  # only keeps a broken test from hanging
        expect.set_options(timeout=120_000)
        yield page
        browser.close()
