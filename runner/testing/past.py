"""A case's stand-ins for what earlier runs left: a memory's entries, and how a `rank` stood to its stories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from runner.engine.context import Visit
from runner.engine.services import NoPast
from runner.language.tests import Trial
from runner.ledger.stories import StoryStore
from runner.nodes.memory.run import with_recalled
from runner.nodes.memory.spec import Memory
from runner.records.steps import Outcome
from runner.records.stories import Past, Sighting


class RecallStandIns:
    def __init__(self, trial: Trial) -> None:
        self.unused = {node: list(texts) for node, texts in trial.recalled.items()}

    def __call__(self, node: Memory, visit: Visit) -> Outcome:
        outcome, unused = node.run(visit), self.unused.get(visit.path)
        return replace(outcome, value=with_recalled(node, visit.value, unused.pop(0))) if unused else outcome


@dataclass(frozen=True)
class GivenStandings(NoPast):
    real: StoryStore | NoPast
    by_node: Mapping[str, Mapping[str, str]]

    def past(self, node: str) -> Past:
        return replace(self.real.past(node), standings=self.by_node.get(node, {}))

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        return self.real.record(node, key, sightings, past)
