"""Sends the calls that a run has put off. A batch is submitted once, whatever comes of it."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

import sqlalchemy as sa

from runner.core import events
from runner.core.times import iso, now
from runner.engine.batching import Batching, Deferred
from runner.language.prices import Model
from runner.language.repo import Repo
from runner.ledger import approvals, batches, runs
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.ledger.meter import CallMeter
from runner.records.batches import NotSubmitted, Route
from runner.records.budgets import OverBudget
from runner.runs.batches import waiting
from runner.runs.batches.provider_calls import LONGEST_SECONDS, ProviderTrouble, with_api
from runner.runs.batches.timing import Timing, timing, timing_for
from runner.runs.lateness import has_deadline

# Well within both providers' limits, and small enough to upload in the time that a request gets.
MOST_CALLS, MOST_BYTES = 10_000, 50_000_000
"""Limit: A batch holds up to {} calls and {MOST_BYTES:size}. More calls are split into several batches."""


def batching_for(connection: sa.Connection, run: runs.RunRow) -> Batching | None:
    """None if all its calls are live."""
    if run.owner or not has_deadline(run) or not timing(run).is_worthwhile:
        return None
    earlier = batches.of_run(connection, run.id)
    if any(batch.abandoned or batch.cancel_at <= now() for batch in earlier):
        return None
    tried = {key for batch in earlier for key in batch.call_keys}
    return Batching(tried, {batch.model for batch in earlier if batch.given_up})


def submit(database: Database, repo: Repo, run: runs.RunRow, meter: CallMeter, deferred: list[Deferred]) -> None:
    with database.read() as connection:
        times = timing_for(connection, repo, run, (call.node for call in deferred))
        # A question cannot be answered while the run is queued, and it could expire meanwhile.
        may_wait = times.is_worthwhile and not approvals.unanswered(connection, run.id)
    for calls in _grouped(deferred):
        batch = _begin(database, run, calls[0], times)
        reserved = dict(_reserved(meter, batch, calls)) if may_wait else {}
        with logged_write(database) as connection:
            runs.fence(connection, run)
            if not reserved:
                waiting.end_unsent(connection, batch, "preparing", given_up=True)
                events.info("batch.skipped", run=run.id, model=batch.model, why="budget" if may_wait else "time")
                continue
            # Stored first, so that after a crash the batch is looked for and never sent again.
            keys = [call.key for call in reserved.values()]
            batches.move(connection, batch.id, "preparing", status="sending", call_keys=keys, sent=now())
        _send(database, batch, reserved)


def _grouped(deferred: list[Deferred]) -> Iterator[list[Deferred]]:
    alike: dict[tuple[Model, Route], list[Deferred]] = defaultdict(list)
    for call in deferred:
        alike[call.model, call.route].append(call)
    for calls in alike.values():
        start = size = 0
        for place, call in enumerate(calls):
            if place > start and (place - start == MOST_CALLS or size + call.size > MOST_BYTES):
                yield calls[start:place]
                start, size = place, 0
            size += call.size
        yield calls[start:]


def _begin(database: Database, run: runs.RunRow, first: Deferred, times: Timing) -> batches.BatchRow:
    access = {field: getattr(first.model, field) for field in ("provider", "name", "base_url", "api_key", "price")}
    columns = {"model": str(first.model), "access": access, "route": asdict(first.route), "status": "preparing"}
    with database.write() as connection:
        runs.fence(connection, run)
        name = batches.add(connection, run, cancel_at=times.cancel_at, live_at=times.live_at, **columns)
        return next(batch for batch in batches.of_run(connection, run.id) if batch.id == name)


def _reserved(meter: CallMeter, batch: batches.BatchRow, calls: list[Deferred]) -> Iterator[tuple[str, Deferred]]:
    """A call that does not fit is put off again in the next pass, when these have cost less than they reserved."""
    for call in calls:
        try:
            ticket = meter.reserve(
                call.key,
                node=call.node,
                model=batch.model,
                workflows=call.workflows,
                usd=call.usd,
                limits=call.limits,
                seconds=0,
                batch=batch.id,
                prompt=call.prompt,
            )
        except OverBudget:
            continue
        if ticket is not None:
            yield batches.entry_id(batch.id, ticket), call


def _send(database: Database, batch: batches.BatchRow, calls: dict[str, Deferred]) -> None:
    first, bodies = next(iter(calls.values())), {entry: call.body for entry, call in calls.items()}
    facts = {"batch": batch.id, "run": batch.run_id, "model": batch.model}
    try:
        seconds = max(1, min(LONGEST_SECONDS, (batch.live_at - now()).total_seconds()))
        provider_id = with_api(first.model, lambda api: api.submit(batch.id, first.route, bodies), seconds)
    except ProviderTrouble as trouble:
        if isinstance(trouble.__cause__, NotSubmitted):
            with logged_write(database) as connection:
                waiting.end_unsent(connection, batch, "sending", trouble.message, given_up=True)
        else:
            events.warning("batch.unconfirmed", **facts, error=trouble.message)
        return
    with database.write() as connection:  # not fenced: it is billed, whoever holds the run by now
        batches.move(connection, batch.id, "sending", status="open", provider_id=provider_id)
        known = next(one for one in batches.of_run(connection, batch.run_id) if one.id == batch.id)
    events.info("batch.submitted", **facts, provider_id=provider_id, calls=len(calls), cancel_at=iso(batch.cancel_at))
    if not known.provider_id:  # this process was frozen for so long that the batch was taken for unsent
        with logged_write(database) as connection:
            message = f"The batch {provider_id} was sent after it had been given up. What it is billed is not recorded."
            waiting.note(connection, batch, message)
            events.error("batch.unrecorded", **facts, provider_id=provider_id)
        with contextlib.suppress(ProviderTrouble):
            with_api(first.model, lambda api: api.cancel(provider_id))
