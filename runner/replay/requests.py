"""An `http` node in a replay sends nothing, and gives the reply that the old run had."""

from dataclasses import dataclass, field

from runner.engine.context import Visit
from runner.ledger.requests import Entry
from runner.nodes.http.places import place_of
from runner.nodes.http.request import without_secrets
from runner.nodes.http.run import replied, unsent
from runner.nodes.http.spec import Http
from runner.records.steps import Outcome


@dataclass
class RecordedRequests:
    entries: dict[str, Entry]
    notes: set[str] = field(default_factory=set)

    def __call__(self, node: Http, visit: Visit) -> Outcome:
        digest = without_secrets(node, visit).digest
        entry = self.entries.get(place_of(visit, list(self.entries)))
        if entry is None or entry.reply is None:
            self.notes.add(f"The request of {visit.path!r} was not sent, and the old run has no reply to it.")
            return unsent(visit)
        other = "" if entry.answered == digest else ", which was to another URL or body"
        self.notes.add(f"The request of {visit.path!r} was not sent. It was given the old run's reply{other}.")
        return replied(entry.reply[0])
