"""A schedule's briefs: what its runs wrote for delivery."""

import functools
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from runner.core.errors import CronographError
from runner.language.repo import Repo
from runner.ledger import journal, listing, records
from runner.ledger.runs import RunRow
from runner.ledger.state import State
from runner.records.run import ANSWERED
from runner.runs.brief import brief_outputs, first_reached
from runner.runs.pin import Pin
from runner.web.run_diagram import files_of
from runner.web.site import Site


class Brief(NamedTuple):
    run: RunRow
    text: str


def latest(site: Site, schedule: str, limit: int, before: RunRow | None = None) -> list[Brief]:
    """Newest first."""

    def candidates(before: RunRow | None) -> Iterator[RunRow]:
        while True:
            with site.database.read() as connection:
                found = listing.page(
                    connection, limit, schedule=schedule, statuses=ANSWERED, before=before, briefs=True
                )
            yield from found.rows
            if not found.more:
                return
            before = found.rows[-1]

    return list(islice((Brief(run, text) for run in candidates(before) if (text := brief_of(site, run))), limit))


def brief_of(site: Site, run: RunRow) -> str:
    """Empty if it has none."""
    if run.brief is not None or run.answer is None or not run.schedule:
        return run.brief or ""
    # Format 1 did not record it. The run's own files say, or else today's, or else whether it was sent anywhere.
    pin = files_of(run)
    names = _as_pinned(site.backend.state, pin, run.schedule, run.workflow, run.output) if pin else None
    if names is None and site.live:
        names = _as_in(site.live.repo, run.schedule, run.workflow, run.output)
    if names is not None and run.output in names:
        return str(run.answer)
    with site.database.read() as connection:
        if names is None:
            return str(run.answer) if records.get(connection, run.id).deliveries else ""
        return first_reached(names, records.latest_outputs(journal.read_steps(connection, run.id))) if names else ""


@functools.lru_cache(maxsize=4096)
def _as_pinned(state: State, pin: Pin, schedule: str, workflow: str, output: str) -> list[str] | None:
    try:
        return _as_in(pin.files(state), schedule, workflow, output)
    except CronographError:  # its commit is gone
        return None


def _as_in(repo: Repo, schedule: str, workflow: str, output: str) -> list[str] | None:
    """None if these files do not know the run's output."""
    same = schedule in repo.schedule_paths and repo.schedule(schedule).workflow == workflow
    return brief_outputs(repo, schedule, output) if same and output in repo.workflow(workflow).nodes else None
