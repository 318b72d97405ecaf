"""Reading the sources of one `fetch`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from runner.base.deadline import Deadline
from runner.base.reading import Reading
from runner.kinds.sources import Feed, Files, Git, Json, Link, Opml, Page, Runs, Source
from runner.sources import cache
from runner.sources.api import read_json
from runner.sources.context import Context, Surroundings
from runner.sources.feed import read_feed
from runner.sources.files import read_files
from runner.sources.git import read_git
from runner.sources.opml import read_opml
from runner.sources.page import read_link, read_page
from runner.sources.runs import read_runs
from runner.sources.together import read_together, slightly_before

READERS: dict[type[Source], Callable[[Any, Context], Reading]] = {
    Feed: read_feed,
    Files: read_files,
    Git: read_git,
    Json: read_json,
    Link: read_link,
    Opml: read_opml,
    Page: read_page,
    Runs: read_runs,
}


def read_sources(
    sources: Sequence[Source], *, folder: Path, since: datetime | None, deadline: Deadline, surroundings: Surroundings
) -> list[Reading]:
    """One reading for each source, in order, by the deadline. Only a cancellation raises."""
    cache.trim(surroundings.cache)
    context = Context(folder, since, slightly_before(deadline), surroundings)
    return read_together([partial(READERS[type(source)], source, context) for source in sources], context.deadline)
