"""Reading the sources of one `fetch`."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from runner.core.deadline import Deadline
from runner.kinds.source import Source
from runner.records.reading import Reading
from runner.sources import cache
from runner.sources.concurrent import read_together, slightly_before
from runner.sources.context import Context, Surroundings


def read_sources(
    sources: Sequence[Source], *, folder: Path, since: datetime | None, deadline: Deadline, surroundings: Surroundings
) -> list[Reading]:
    """One reading for each source, in order, by the deadline. Only a cancellation raises."""
    cache.trim(surroundings.cache)
    context = Context(folder, since, slightly_before(deadline), surroundings)
    return read_together([partial(source.read, context) for source in sources], context.deadline)
