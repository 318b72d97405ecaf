"""An example plugin. Lint imports this module, so it imports nothing heavy at the top."""

import re
from collections.abc import Iterator
from typing import Any

from runner.plugins import TEXT, Node, Outcome, Port, Reading, Source, as_text, declare, download, integer, make_item


class Length(Node):
    """Sends the value out by `short` or `long`, with no model."""

    type = "length"
    outs = (Port("short", "same"), Port("long", "same"))

    max_words: int = declare(integer(1), "The most words that are short.", default=100)

    def captions(self) -> Iterator[str]:
        yield f"short up to {self.max_words} words"

    def run(self, visit: Any) -> Outcome:
        port = "short" if len(as_text(visit.value).split()) <= self.max_words else "long"
        return Outcome(port=port, value=visit.value, decisions=[port])


class Checklist(Source):
    """The open tasks of a Markdown checklist."""

    key = "checklist"

    checklist: str = declare(TEXT, "A URL, or a path in the repo.", "url", "file")

    def read(self, context: Any) -> Reading:
        tasks = re.findall(r"(?m)^\s*[-*] \[ \] (.+)", download(self.checklist, context))
        return Reading([make_item(id=task.strip(), title=task, source=self.name or "checklist") for task in tasks])
