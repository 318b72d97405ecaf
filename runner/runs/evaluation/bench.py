"""An eval's runs. They are in the ledger and under its budgets, but each starts with no past and leaves none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runner.base.progress import Progress
from runner.base.records import RunRecord
from runner.base.steps import Recalled, Remembrance
from runner.base.stories import Past, Sighting
from runner.base.values import Value
from runner.engine.models.script import Script
from runner.engine.run import Run
from runner.runs.aside import run_aside
from runner.runs.execute import Options
from runner.runs.pin import Pin
from runner.runs.state import State
from runner.spec.repo import Repo


class _NoPast:
    """Stands in for the memory, the seen set and earlier stories."""

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return []

    def store(self, entry: Remembrance, key: str) -> None:
        pass

    def last_good_slot(self) -> datetime | None:
        return None

    def claim(self, offers: Sequence[Sequence[tuple[str, str]]], limit: int) -> set[str]:
        return {handle for offer in offers for _, handle in offer[:limit]}

    def past(self, node: str) -> Past:
        return Past()

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        return True


@dataclass(frozen=True)
class Bench:
    state: State
    pin: Pin
    script: Script | None
    """One for the whole eval, so that each reply is used once."""
    progress: Progress

    def run(self, repo: Repo, name: str, given: Mapping[str, Value], model: str | None) -> RunRecord:
        options = Options(progress=self.progress, stand_in=self._stand_in)
        return run_aside(self.state, repo, name, given, options, trigger="eval", model=model, **self.pin.columns())

    def _stand_in(self, run: Run) -> Run:
        services = replace(run.services, memory=_NoPast(), seen=_NoPast(), stories=_NoPast())
        return replace(run, script=self.script, services=services)
