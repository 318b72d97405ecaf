"""A run beside the real ones, for an eval or a replay. Its spend is in the ledger, and it belongs to no schedule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from runner.content.values import Value
from runner.engine.withholding import Withholder, blocking_guards
from runner.language.inputs import complete_inputs
from runner.language.repo import Repo
from runner.ledger import records, runs
from runner.ledger.state import State
from runner.records.identity import Offer
from runner.records.run import ACTIVE, RunRecord
from runner.records.steps import Recalled, Remembrance
from runner.records.stories import Past, Sighting
from runner.records.windows import Window
from runner.runs.execute import Options, execute
from runner.runs.stopping import cancel


class NoPast:
    """The memory, the seen set, the windows and the stories of a run that has no past and leaves none."""

    def recall(self, like: Remembrance, key: str) -> list[Recalled]:
        return []

    def store(self, entry: Remembrance, key: str) -> None:
        pass

    def claim(self, listings: Sequence[Sequence[Offer]], limit: int) -> set[str]:
        return {offer.handle for listing in listings for offer in [one for one in listing if one.wanted][:limit]}

    def last_good_slot(self) -> datetime | None:
        return None

    def windows(self, node: str) -> dict[str, Window]:
        return {}

    def save_windows(self, node: str, read: Mapping[str, Window], unread: Mapping[str, Window]) -> None:
        pass

    def past(self, node: str) -> Past:
        return Past()

    def record(self, node: str, key: str, sightings: Sequence[Sighting], past: Past) -> bool:
        return True


def run_trial(
    state: State, repo: Repo, name: str, given: Mapping[str, Value], options: Options, **columns: Any
) -> RunRecord:
    """The record as the run left it. One that would wait for a person is then cancelled."""
    workflow = repo.workflow(name)
    inputs = complete_inputs(workflow, given)
    stored = Withholder().clean(inputs, blocking_guards(repo, workflow))
    with state.database.write() as connection:
        run_id = runs.add(connection, workflow=name, inputs=stored, **runs.queued_here(), **columns)
    try:
        execute(state, repo, run_id, replace(options, inputs=inputs))
    finally:
        options.cancelled.set()  # after Ctrl-C, its other branches must start nothing new
        with state.database.write() as connection:
            record = records.get(connection, run_id)
            if record.status in ACTIVE:
                cancel(connection, run_id)
    return record
