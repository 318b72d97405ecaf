"""A `fetch` in a case with `sources` gives the case's items, and reads nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from runner.engine.context import Visit
from runner.language.stand_ins import item_of
from runner.nodes.fetch import run as fetch
from runner.nodes.fetch.spec import Fetch
from runner.records.steps import Fetched, Outcome


@dataclass(frozen=True)
class GivenSources:
    by_node: Mapping[str, Sequence[dict[str, Any]]]

    def __call__(self, node: Fetch, visit: Visit) -> Outcome:
        """No filter applies, or `since` would empty the case as it grew old."""
        items = [item_of(fields, visit.name) for fields in self.by_node.get(visit.path, ())]
        return fetch.outcome(items, Fetched(written=[], sources=[visit.path], unread=[], limit=len(items)), visit)
