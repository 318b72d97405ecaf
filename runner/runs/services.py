"""Wires the ledger and the sources to the engine, for one claim on a run."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from runner.base.deadline import Deadline
from runner.base.progress import Progress
from runner.base.reading import Reading
from runner.base.records import GOOD, RunRecord
from runner.engine.services import Services
from runner.kinds.sources import RunFilter, Source
from runner.ledger import listing, records
from runner.ledger.approvals import ApprovalBook
from runner.ledger.journal import StepJournal
from runner.ledger.memory import MemoryStore
from runner.ledger.meter import CallMeter
from runner.ledger.runs import RunRow
from runner.ledger.seen import SeenSet
from runner.ledger.stories import StoryBook
from runner.ledger.windows import WindowStore
from runner.runs.pin import Pin
from runner.runs.state import State
from runner.sources.context import Surroundings
from runner.spec.repo import Repo


def services_for(state: State, repo: Repo, run: RunRow, progress: Progress) -> Services:
    database = state.database

    def past_runs(wanted: RunFilter, since: datetime | None, limit: int) -> list[RunRecord]:
        with database.read() as connection:
            rows = listing.find(
                connection,
                limit=limit,
                schedule=wanted.schedule,
                workflow=wanted.workflow,
                statuses=wanted.status or (*GOOD, "failed", "cancelled"),
                since=since,
                scheduled_only=wanted.workflow is None,
                no_trials=True,
            )
        return [records.summary(row) for row in rows]

    def sources(
        node: str, sources: Sequence[Source], *, folder: Path, since: datetime | None, deadline: Deadline
    ) -> list[Reading]:
        from runner.sources.reader import read_sources

        surroundings = Surroundings(
            repo.root, state.cache, Pin.of_run(run).history(state), repo.settings.policy.hosts, past_runs
        )
        return read_sources(sources, folder=folder, since=since, deadline=deadline, surroundings=surroundings)

    return Services(
        journal=StepJournal(database, run),
        meter=CallMeter(database, run),
        seen=SeenSet(database, run),
        windows=WindowStore(database, run),
        stories=StoryBook(database, run),
        approvals=ApprovalBook(database, run),
        memory=MemoryStore(database, run),
        sources=sources,
        progress=progress,
    )
