"""A schedule that asks for feedback, and what its readers do."""

import re
from types import SimpleNamespace

from runner.ledger import feedback, workers
from runner.ledger.state import State
from tests.support import news

PAGES = "https://briefs.example.com"
BRIDGE = (
    "The harbour bridge reopens to walkers on Monday after repairs to its deck. Cars must wait for the spring, "
    "since the council has yet to test the cables that hold it up."
)
FERRY = (
    "The night ferry gains a second crossing from next week, because the first one is often full. "
    "Tickets will cost the same as they do now, and bicycles still travel free."
)
WRONG = "The harbour bridge reopens to cars on Monday."
RIGHT = "The harbour bridge reopens to walkers on Monday."
FERRY_SUMMARY = "The night ferry gains a second crossing."
WORKFLOW = """
nodes:
  news: {type: fetch, new_only: true, since: 1d, sources: [{name: town, feed: town.json}]}
  short: {type: summarise, words: 20}
  brief: {type: brief, title: Town brief, sections: {short: News}}
  out: {type: output}
edges: [news -> short -> brief -> out]
"""


def write_repo(project, **schedule):
    stories = [
        news.story("Bridge reopens", "https://town.example/bridge", text=BRIDGE),
        news.story("A second ferry", "https://town.example/ferry", text=FERRY),
    ]
    project.write("workflows/town.json", news.feed("town", *stories))
    project.workflow(WORKFLOW)
    usual = {"workflow": "w", "cron": "0 0 29 2 *", "timezone": "UTC", "deliver": [{"file": "brief.md"}]}
    project.write("schedules/s.yaml", usual | {"feedback": True} | schedule)


def serve_pages_at(project, url=PAGES, name="a daemon"):
    with State(project.root, claims=False).database.write() as connection:
        workers.note_alive(connection, name, 3600, url)


def deliver(project, name="s", *more, replies=None):
    """The record, the file that was delivered, and its links."""
    script = project.script(replies or {"short": [WRONG, FERRY_SUMMARY]})
    record = project.cli(f"schedules trigger {name} --json", *script, *more)
    text = (project.home / "out/brief.md").read_text()
    return SimpleNamespace(record=record, text=text, useful=links(text, "useful"), wrong=links(text, "wrong"))


def links(text, opinion):
    return re.findall(rf"https?://[\w.:-]+/feedback/\w+/{opinion}/\w+", text)


def story_id(link):
    return link.split("/")[-3]


def mark(project, link, note=""):
    with State(project.root).database.write() as connection:
        feedback.add_mark(connection, story_id(link), link.split("/")[-2], note)
