"""Gives each story of a delivered answer its signed links, and keeps what a mark will be about."""

import hmac
import re
from pathlib import PurePath
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.content.items import digest, is_item, is_items, item_handle
from runner.content.markdown import link
from runner.content.text import controls_as_spaces
from runner.content.values import Value, as_text
from runner.core import events
from runner.ledger import feedback, journal, runs, workers
from runner.ledger.codec import NOTICE
from runner.outbox.stories import Story, find_stories, with_endings
from runner.outbox.story_items import StoryItems
from runner.records.feedback import OPINIONS
from runner.records.run import Notice

MOST_STORIES = 500
"""Limit: Up to {} stories of one brief get feedback links. The rest get none, with a warning."""
PATH = "/feedback/{story_id}/{opinion}/{signature}"
NO_ADDRESS = "No running daemon serves the pages. Start one with --listen and --public-url."
_NO_STORIES = "Its answer has no stories. A story is a list item, paragraph or section that links to an item."
_DATA_FILES = (".csv", ".tsv", ".json", ".jsonl", ".yaml", ".yml", ".xml", ".html", ".htm", ".ics")
_DATA = re.compile(r'\s*(?:<[!?]?\w+[\s>]|\{\s*"|\[\s*[{"])')


class Linked(NamedTuple):
    text: str
    stories: list[dict[str, Any]]
    """For a webhook."""


def sign(key: str, story_id: str, opinion: str) -> str:
    return hmac.new(key.encode(), f"{story_id} {opinion}".encode(errors="replace"), "sha256").hexdigest()[:32]


class FeedbackLinks:
    """For one run."""

    def __init__(self, connection: sa.Connection, run: runs.RunRow) -> None:
        self._connection, self._run = connection, run
        self._pages = workers.pages_url(connection)
        self._items = StoryItems(journal.read_steps(connection, run.id) if self._pages else ())
        self._by_output: dict[str, Linked] = {}
        self._warnings: dict[str, None] = {}

    def add(self, output: str, value: Value, file: str) -> Linked:
        """`file` is the target's path, if it has one."""
        text = as_text(value)
        is_prose = (isinstance(value, str) and not _DATA.match(value)) or is_items(value) or is_item(value)
        if not self._pages:
            self._warnings[f"It was sent without feedback links. {NO_ADDRESS}"] = None
        elif is_prose and PurePath(file).suffix.lower() not in _DATA_FILES:
            if output not in self._by_output:
                self._by_output[output] = self._linked(output, text)
            return self._by_output[output]
        return Linked(text, [])

    def warn(self) -> None:
        """On the record and in the log. Readers cannot mend it, so the message and the status stay as they are."""
        if not self._warnings and not any(linked.stories for linked in self._by_output.values()):
            self._warnings[f"It was sent without feedback links. {_NO_STORIES}"] = None
        for message in self._warnings:
            events.warning("feedback.no_links", run=self._run.id, schedule=self._run.schedule, reason=message)
        if notices := [NOTICE.encode(Notice(None, message)) for message in self._warnings]:
            runs.update(self._connection, self._run.id, warnings=[*self._run.warnings, *notices])

    def _linked(self, output: str, text: str) -> Linked:
        lines = re.split(r"\r\n?|\n", controls_as_spaces(text))  # as the parser counts them
        if not (stories := find_stories(lines, self._items)):
            return Linked(text, [])
        if len(stories) > MOST_STORIES:
            self._warnings[f"Only the first {MOST_STORIES} of {len(stories):,} stories have feedback links."] = None
        if self._pages and workers.is_local(self._pages):
            events.warning("feedback.local_links", run=self._run.id, url=self._pages, hint="Give it --public-url.")
        key = feedback.ensure_key(self._connection)
        kept = [self._keep(key, output, story) for story in stories[:MOST_STORIES]]
        endings = (" · ".join(link(opinion.title(), one[opinion]) for opinion in OPINIONS) for one in kept)
        return Linked(with_endings(lines, list(zip(stories, endings, strict=False))), kept)

    def _keep(self, key: str, output: str, story: Story) -> dict[str, Any]:
        item = story.items[0]
        story_id = digest(f"{self._run.id} {item_handle(item)} {story.text}")[:16]
        url = item["url"] if isinstance(item["url"], str) else None
        about = {"title": item["title"], "url": url, "source": str(item["source"] or "")}
        written = {"text": story.text, "claim": story.claim, "fetched": self._items.as_fetched(story.items)}
        feedback.add_story(self._connection, story_id, run_id=self._run.id, output=output, **about, **written)
        paths = {
            one: PATH.format(story_id=story_id, opinion=one, signature=sign(key, story_id, one)) for one in OPINIONS
        }
        return {"id": story_id, **about, **{opinion: f"{self._pages}{path}" for opinion, path in paths.items()}}
