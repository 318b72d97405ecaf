"""Feeds whose stories a test changes as it goes."""

import contextlib
import json

from runner.content.items import digest
from runner.core.times import iso
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.runs.execute import Options
from runner.runs.manual import run_slots


def story(title, url=None, *, at=None, text=""):
    return {"title": title, "url": url, "content_text": text, **({"date_published": iso(at)} if at else {})}


def feed(name, *stories):
    """A story may be a title alone. One with no URL gets its own on the feed's site."""
    items = []
    for given in stories:
        entry = story(given) if isinstance(given, str) else given
        url = entry["url"] or f"https://{name}.example/{digest(entry['title'])[:8]}"
        items.append(entry | {"id": url + entry["title"], "url": url})
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": name, "items": items})


def titles(record, node="best"):
    return [item["title"] for item in record["outputs"].get(node, [])]


def run_slot(project, when, **options):
    """The record of the schedule `s` at a slot in the past."""
    state = State(project.root)
    with contextlib.closing(state.database):
        [record] = run_slots(state, Repo(project.root), "s", [when], Options(**options))
    return record.as_json()
