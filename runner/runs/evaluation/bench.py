"""An eval's runs. They are in the ledger and under its budgets, but each starts with no past and leaves none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from runner.base.progress import Progress
from runner.base.records import RunRecord
from runner.base.values import Value
from runner.engine.models.script import Script
from runner.engine.run import Run
from runner.runs.aside import run_aside
from runner.runs.execute import Options
from runner.runs.no_past import NoPast
from runner.runs.pin import Pin
from runner.runs.state import State
from runner.spec.repo import Repo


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
        past = NoPast()
        services = replace(run.services, memory=past, seen=past, windows=past, stories=past)
        return replace(run, script=self.script, services=services)
