"""What a route is given, and how it finds what its address names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from runner.content.values import shorten
from runner.core.errors import Refused, suggest
from runner.ledger import listing, runs, search
from runner.ledger.database import Database
from runner.ledger.state import State
from runner.records.run import Status
from runner.runs.admission import Live
from runner.security.secrets import redact
from runner.web.access import Access
from runner.web.callers import Caller
from runner.web.problems import NotFound

_RUN_ID = re.compile(r"[0-9a-f]{4,32}")


@dataclass(frozen=True)
class Backend:
    """What the server needs from the daemon that it runs in."""

    state: State
    live: Callable[[], Live | None]
    """The files that new runs get, once a commit is applied."""
    faults: Callable[[], list[str]]
    """Why the scheduler is unhealthy."""
    wake: Callable[[], None]
    """Called after each action, so that a queued run starts at once."""
    ledger_faults: Callable[[], list[str]] = list
    """Those of `faults` that are the ledger's. One on a full disk can still be read."""


@dataclass(frozen=True)
class _Site:
    backend: Backend
    access: Access
    database: Database
    live: Live | None
    """Read once, so that one request sees one commit."""
    caller: Caller | None
    """None on a route that needs no token."""

    @property
    def schedules(self) -> list[str]:
        return list(self.live.repo.schedule_paths) if self.live else []

    def faults(self) -> list[str]:
        return redact(self.backend.faults())


async def _site(request: Request) -> _Site:
    shared, backend = request.app.state, request.app.state.backend
    return _Site(backend, shared.access, backend.state.database, backend.live(), request.state.caller)


Site = Annotated[_Site, Depends(_site)]


class RunFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        default="",
        max_length=search.LONGEST_QUERY,
        description="Only runs with all these words in their answer or their items' titles. Each gains an `excerpt`.",
    )
    schedule: str = Field(default="", max_length=255, description="Only the runs of this schedule.")
    workflow: str = Field(default="", max_length=255, description="Only the runs of this workflow.")
    status: list[Status | Literal[""]] = Field(
        default=[], max_length=20, description="Only runs with this status. It may be repeated."
    )
    limit: int = Field(default=50, ge=1, le=1000, description="The most runs to list.")
    before: str = Field(default="", description="A run's id. Only older runs are listed.")


def find_run(connection: sa.Connection, run_id: str) -> runs.RunRow:
    missing = NotFound(f"There is no run {shorten(run_id, 40)!r}.", "The list of runs has the ids.")
    if not _RUN_ID.fullmatch(run_id):
        raise missing
    try:
        return runs.get(connection, run_id)
    except Refused:
        raise missing from None


def find_before(connection: sa.Connection, run_id: str) -> runs.RunRow | None:
    try:
        return find_run(connection, run_id) if run_id else None
    except NotFound as error:
        raise Refused(f"`before` must be a run's id. {error.message}") from None


def find_runs(site: Site, connection: sa.Connection, wanted: RunFilter) -> listing.Page:
    return listing.page(connection, wanted.limit, **_filters(site, connection, wanted))


def search_runs(site: Site, connection: sa.Connection, wanted: RunFilter) -> tuple[listing.Page, list[search.Hit]]:
    hits = search.search(connection, wanted.q, limit=wanted.limit + 1, **_filters(site, connection, wanted))
    shown = hits[: wanted.limit]
    return listing.Page([hit.run for hit in shown], more=len(hits) > len(shown)), shown


def _filters(site: Site, connection: sa.Connection, wanted: RunFilter) -> dict[str, Any]:
    """A filter that names nothing is a mistake, and must not read as a quiet day."""
    workflows = list(site.live.repo.workflow_paths) if site.live else []
    for what, name, known in (("schedule", wanted.schedule, site.schedules), ("workflow", wanted.workflow, workflows)):
        if name and name not in known and not listing.has_run(connection, what, name):
            raise Refused(f"There is no {what} {name!r}.", suggest(name, known, f"{what}s"))
    before = find_before(connection, wanted.before)
    statuses = set(filter(None, wanted.status))
    return {"schedule": wanted.schedule, "workflow": wanted.workflow, "statuses": statuses, "before": before}


def require_schedule(site: Site, connection: sa.Connection | None, name: str) -> None:
    """With a connection, a schedule that is gone still counts if it has left runs."""
    if name not in site.schedules and not (connection and listing.has_run(connection, "schedule", name)):
        raise NotFound(f"There is no schedule {shorten(name, 80)!r}.", suggest(name[:80], site.schedules, "schedules"))


def next_address(request: Request, found: listing.Page) -> str | None:
    """With no host, which a proxy in front may have changed."""
    if not found.more:
        return None
    address = request.url.include_query_params(before=found.rows[-1].id)
    return f"?{address.query}"
