"""Wires the ledger and the sources to the engine, for one claim on a run."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from runner.core.deadline import Stopwatch
from runner.engine.services import Services
from runner.kinds.source import Source
from runner.language.repo import Repo
from runner.ledger import listing, records
from runner.ledger.approvals import ApprovalStore
from runner.ledger.journal import StepJournal
from runner.ledger.memory import MemoryStore
from runner.ledger.meter import CallMeter
from runner.ledger.replies import ReplyStore
from runner.ledger.requests import RequestStore
from runner.ledger.runs import RunRow
from runner.ledger.seen import SeenSet
from runner.ledger.state import State
from runner.ledger.stories import StoryStore
from runner.ledger.windows import WindowStore
from runner.records.progress import Progress
from runner.records.reading import Reading
from runner.records.run import GOOD, RunRecord
from runner.runs.pin import Pin
from runner.sources.context import Surroundings
from runner.sources.runs.spec import RunFilter


def services_for(state: State, repo: Repo, run: RunRow, progress: Progress, stopwatch: Stopwatch) -> Services:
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

    def sources(node: str, sources: Sequence[Source], **options: Any) -> list[Reading]:
        from runner.sources.reader import read_sources

        surroundings = Surroundings(
            repo.root, state.cache, Pin.of_run(run).history(state), repo.settings.policy.hosts, past_runs
        )
        return read_sources(sources, surroundings=surroundings, **options)

    return Services(
        journal=StepJournal(database, run, stopwatch),
        meter=CallMeter(database, run, stopwatch),
        seen=SeenSet(database, run),
        windows=WindowStore(database, run),
        stories=StoryStore(database, run),
        approvals=ApprovalStore(database, run),
        memory=MemoryStore(database, run),
        requests=RequestStore(database, run, stopwatch),
        sources=sources,
        progress=progress,
        replies=ReplyStore(database, run) if run.schedule and repo.settings.keep_messages else None,
    )
