import json
from datetime import UTC, datetime, timedelta

import pytest

from runner.core.times import iso
from tests.support.news import run_slot, titles
from tests.support.web import Reply, serve


class Mornings:
    """A schedule that reads feeds on loopback, one morning after another."""

    def __init__(self, project, site):
        self.project, self.site, self.slot = project, site, datetime(2026, 3, 2, 7, tzinfo=UTC)
        site.routes["/hook"] = "ok"

    def fetch(self, sources="a", deliver=False, **fields):
        listed = [{"name": name, "feed": f"{self.site.url}/{name}"} for name in sources] if sources else None
        news = {"type": "fetch", "sources": listed, **fields} if listed else {"type": "fetch", **fields.pop("instead")}
        self.project.workflow({"nodes": {"news": news, "out": {"type": "output"}}, "edges": ["news -> out"]})
        targets = {"deliver": [{"webhook": f"{self.site.url}/hook"}]} if deliver else {}
        self.project.write("schedules/s.yaml", {"workflow": "w", "cron": "0 7 * * *", "timezone": "UTC", **targets})

    def ago(self, hours):
        """Before the next run."""
        return iso(self.slot - timedelta(hours=hours))

    def run(self, **feeds):
        """Each feed is a list of JSON Feed items, or None while it is down. Gives the titles that the run fetched."""
        for name, items in feeds.items():
            body = json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": name, "items": items})
            self.site.routes[f"/{name}"] = Reply(status=404) if items is None else body
        self.record = run_slot(self.project, self.slot)
        self.slot += timedelta(days=1)
        return titles(self.record, "news")


@pytest.fixture
def mornings(project):
    with serve() as site:
        yield Mornings(project, site)
