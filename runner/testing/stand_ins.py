"""All that stands in for the outside world during one run of a case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.core.times import parse_time
from runner.engine.context import Run
from runner.engine.script import Script
from runner.engine.services import NoPast
from runner.inference import encoder
from runner.inference.hub import HubModel, OnProgress
from runner.language.tests import Trial
from runner.ledger.memory import MemoryStore
from runner.ledger.memory_reader import MemoryReader
from runner.nodes.http.spec import Http
from runner.nodes.memory.spec import Memory
from runner.records.steps import Recalled, Remembrance
from runner.testing.matching import Difference
from runner.testing.past import GivenStandings, RecallStandIns
from runner.testing.requests import RequestStandIns
from runner.testing.sources import SourceStandIns
from runner.testing.tools import ToolStandIns

_ROLES = {"human": "user", "ai": "assistant"}


class _RecordingScript(Script):
    def __init__(self, trial: Trial) -> None:
        super().__init__(trial.replies)
        self.sent: dict[str, list[str]] = defaultdict(list)

    def take(self, node: str, messages: Sequence[Any]) -> Any:
        self.sent[node].append("\n\n".join(f"{_ROLES.get(one.type, one.type)}: {one.text}" for one in messages))
        return super().take(node, messages)


@dataclass(frozen=True)
class _Unwritable(NoPast):
    real: MemoryStore | NoPast
    reason: str

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return self.real.recall(like, key)

    def reader(self, like: Remembrance, key: str) -> MemoryReader | None:
        return self.real.reader(like, key)

    def store(self, entry: Remembrance, key: str) -> None:
        raise RunError("memory", self.reason)


class StandIns:
    """It outlasts a wait for approval, so a reply is used once in the whole run."""

    def __init__(self, trial: Trial) -> None:
        self.script = _RecordingScript(trial)
        self.answers = {node: list(answers) for node, answers in trial.approvals.items()}
        self._sources, self._tools, self._memory = SourceStandIns(trial.sources), ToolStandIns(trial), trial.memory
        self._requests = RequestStandIns(trial)
        self._trial, self._recalls = trial, RecallStandIns(trial)
        self._absent_models: list[str] = []

    @property
    def sent(self) -> dict[str, list[Any]]:
        return {**self.script.sent, **self._requests.sent}

    def stand_in(self, run: Run) -> Run:
        services = replace(run.services, sources=partial(self._sources.read, run.services.sources))
        services = replace(services, load_model=self._load_model)
        if self._memory:
            services = replace(services, memory=_Unwritable(services.memory, self._memory.error))
        if self._trial.stories:
            services = replace(services, stories=GivenStandings(services.stories, self._trial.stories))
        behaviours: dict[str, Any] = {Http.type: self._requests, Memory.type: self._recalls}
        run = replace(run, present=parse_time(self._trial.now) if self._trial.now else None)
        if self._trial.timezone:
            slot = run.slot.astimezone(ZoneInfo(self._trial.timezone))
            run = replace(run, slot=slot, facts=run.facts | {"date": f"{slot:%Y-%m-%d}", "time": f"{slot:%H:%M}"})
        run = replace(run, facts=run.facts | {"schedule": self._trial.schedule or ""})
        return replace(run, services=services, script=self.script, tools=self._tools.offer, behaviours=behaviours)

    def _load_model(self, model: HubModel, progress: OnProgress, deadline: Deadline) -> encoder.Encoder:
        """A real run would do without it, but then a case would pass or fail by what the machine has."""
        try:
            return encoder.load(model, progress, deadline)
        except RunError as error:
            self._absent_models.append(f"The case needs a model that this machine lacks. {error}")
            raise

    def missing(self) -> list[Difference]:
        messages = self._sources.missing + self._tools.missing + self._requests.missing + self._absent_models
        return [Difference((), message) for message in dict.fromkeys(messages)]

    def left_over(self) -> Iterator[tuple[str, str, list[int]]]:
        """The section and key of each stand-in that was not used up, with the places of its unused entries."""
        kept: dict[str, dict[str, Any]] = {
            "replies": self.script.unused,
            "tools": self._tools.unused,
            "http": self._requests.unused,
            "approvals": self.answers,
            "recalled": self._recalls.unused,
        }
        for section, left in kept.items():
            for key, entries in left.items():
                if entries:
                    unused = set(map(id, entries))
                    given = reversed(list(enumerate(getattr(self._trial, section)[key])))
                    yield section, key, [place for place, one in given if id(one) in unused][: len(entries)]
        yield from (("sources", key, []) for key in self._sources.unused)

    def unused(self) -> Iterator[Difference]:
        for section, key, places in self.left_over():
            yield Difference((section, key), f"has {len(places)} left unused." if places else "was left unused.")
