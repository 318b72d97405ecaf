"""Reads the sources of one `fetch` at once, so that a slow or broken one does not hold up the others."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from runner.content.items import newest_first
from runner.core.deadline import Deadline
from runner.core.errors import CronographError, RunError
from runner.core.threads import in_background
from runner.core.times import now
from runner.kinds.source import Source
from runner.records.reading import Reading
from runner.sources import cache
from runner.sources.context import Context, Surroundings

_LATE = Reading(error="it was not read before the time ran out")
_MARGIN_SECONDS = 0.25


def read_sources(
    sources: Sequence[Source],
    *,
    folder: Path,
    since: datetime | None,
    deadline: Deadline,
    surroundings: Surroundings,
    slot: datetime | None = None,
) -> list[Reading]:
    """One reading for each source, in order, by the deadline. Only a cancellation raises."""
    cache.trim(surroundings.cache)
    context = Context(folder, since, slightly_before(deadline), surroundings, slot=slot or now())
    return read_together([partial(source.read, context) for source in sources], context.deadline)


def slightly_before(deadline: Deadline) -> Deadline:
    """Leaves time to hand over what was read to a caller that waits on the same deadline."""
    return replace(deadline, end=deadline.end - min(_MARGIN_SECONDS, deadline.remaining / 4))


def read_together(reads: Sequence[Callable[[], Reading]], deadline: Deadline) -> list[Reading]:
    # A thread each, not a pool, in which slow hosts would keep the local sources waiting. HTTP has its own limits.
    in_time = deadline.remaining and not deadline.cancelled.is_set()
    outcomes = [in_background(read) if in_time else Future[Reading]() for read in reads]
    with suppress(RunError):  # those that are late say so below
        for outcome in outcomes:
            deadline.wait(outcome)
    if deadline.cancelled.is_set():
        deadline.check()
    return [_reading(outcome, deadline) for outcome in outcomes]


def _reading(outcome: Future[Reading], deadline: Deadline) -> Reading:
    if not outcome.done():
        return _LATE
    match outcome.exception():
        case None:
            reading = outcome.result()
            return replace(reading, items=newest_first(reading.items))
        case RunError(kind="timeout") if not deadline.remaining:
            return _LATE
        case CronographError() as error:
            return Reading(error=error.message)
        case OSError(strerror=str(reason)):
            return Reading(error=f"it could not be read: {reason.lower()}")
        case error:  # its message may quote a secret
            return Reading(error=f"reading it failed unexpectedly ({type(error).__name__})")
