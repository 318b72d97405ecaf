"""An eval's runs. They are in the ledger and under its budgets, but each starts with no past and leaves none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from runner.content.values import Value
from runner.engine.context import Run
from runner.engine.script import Script
from runner.engine.services import NoPast
from runner.evals.given_sources import GivenSources
from runner.language.repo import Repo
from runner.ledger.state import State
from runner.nodes.fetch.spec import Fetch
from runner.records.progress import Progress
from runner.records.run import RunRecord
from runner.runs.execute import Options
from runner.runs.pin import Pin
from runner.runs.trial_run import run_trial


class Runs(Protocol):
    """What runs an eval's cases and its judge."""

    def with_sources(self, sources: GivenSources | None) -> "Runs": ...

    def run(self, repo: Repo, name: str, given: Mapping[str, Value], model: str | None) -> RunRecord: ...


def without_a_past(run: Run, sources: GivenSources | None) -> Run:
    past = NoPast()
    services = replace(run.services, memory=past, seen=past, windows=past, stories=past)
    return replace(run, services=services, behaviours={Fetch.type: sources} if sources else {})


@dataclass(frozen=True)
class EvalRunner:
    state: State
    pin: Pin
    script: Script | None
    """One for the whole eval, so that each reply is used once."""
    progress: Progress
    sources: GivenSources | None = None
    """Those of the case that it runs, if that has any."""

    def with_sources(self, sources: GivenSources | None) -> "EvalRunner":
        return replace(self, sources=sources)

    def run(self, repo: Repo, name: str, given: Mapping[str, Value], model: str | None) -> RunRecord:
        options = Options(progress=self.progress, stand_in=self._stand_in)
        return run_trial(self.state, repo, name, given, options, trigger="eval", model=model, **self.pin.columns())

    def _stand_in(self, run: Run) -> Run:
        return replace(without_a_past(run, self.sources), script=self.script)
