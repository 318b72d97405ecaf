"""What a person or a program can do. None of it runs anything: a run is left in the queue for the daemon."""

import contextlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from runner.content.items import digest
from runner.content.text import controls_as_spaces, folded
from runner.core import events
from runner.core.errors import Refused
from runner.core.times import now
from runner.ledger import actions, approvals, runs, schedules
from runner.ledger.database import lock
from runner.ledger.logged import logged_write
from runner.records.run import ACTIVE
from runner.runs import retrying, stopping
from runner.runs.admission import MOST_QUEUED
from runner.runs.approvals import give_answer
from runner.runs.manual import json_inputs
from runner.runs.pin import Pin
from runner.web.problems import Conflict
from runner.web.site import Site, find_run, require_schedule

LONGEST_NOTE = 10_000
"""Limit: The note with an approval or a rejection may have {} characters. A longer one gets HTTP 400."""


def question_mark(approval: sa.Row[Any]) -> str:
    """A form carries this, so that it answers the question that it showed and no later one."""
    return digest(ascii((approval.id, approval.asked, approval.question)))[:24]


def text_mark(text: str) -> str:
    """The same for a text and for what a browser sends back from a field that held it."""
    return digest(with_plain_line_ends(controls_as_spaces(text)).strip())[:20]


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def answer(
    site: Site,
    run_id: str,
    *,
    approved: bool,
    note: str = "",
    edit: str | None = None,
    node: str | None = None,
    by: str | None = None,
    question: str | None = None,
) -> str:
    given, by = now(), _who(site, by)
    if edit is not None and not approved:
        raise Refused("A rejection takes a note, and no edit.", "To send your own text on, approve with the edit.")
    with site.database.read() as connection:
        run = find_run(connection, run_id)
    # Outside the write, since a checkout may take a while.
    repo = Pin.of_run(run).files(site.backend.state) if edit is not None and run.status == "waiting" else None
    with _acting(site) as connection:
        run_id = run.id
        lock(connection, run_id)
        if question is not None and runs.get(connection, run_id).status == "waiting":
            first = next((one for one in approvals.unanswered(connection, run_id) if one.node == node), None)
            if not first or question_mark(first) != question:
                raise Conflict("That question has been answered, and the run now waits with another.")
        said: dict[str, Any] = {"approved": approved, "node": node, "note": note, "edit": edit}
        give_answer(connection, run_id, by=by, given=given, owner=None, repo=repo, **said)
        runs.update(connection, run_id, job=None)
        events.info("web.action", action="approve" if approved else "reject", id=run_id, by=by)
    return run_id


def cancel(site: Site, run_id: str) -> str:
    with _acting(site) as connection:
        run_id = find_run(connection, run_id).id
        with _as_conflict():
            stopping.cancel(connection, run_id)
        actions.on_run(connection, run_id, "cancelled", _who(site))
        _log(site, "cancel", id=run_id)
    return run_id


def can_retry(run: runs.RunRow) -> bool:
    try:
        return _has_files(retrying.require_retryable(run))
    except Refused:
        return False


def _has_files(run: runs.RunRow) -> bool:
    return bool(run.snapshot or Pin.of_run(run).committed)


def retry(site: Site, run_id: str) -> str:
    with _acting(site) as connection:
        run = find_run(connection, run_id)
        with _as_conflict():
            retrying.require_retryable(run)
            if not _has_files(run):
                hint = f"Retry it where it ran, with: cronograph runs retry {run.id}"
                raise Refused(f"The run {run.id} ran a working tree, and kept no copy of it.", hint)
            retrying.reopen(connection, run.id)
        actions.on_run(connection, run.id, "retried", _who(site))
        _log(site, "retry", id=run.id)
    return str(run.id)


def trigger(site: Site, name: str, inputs: dict[str, Any] | None = None) -> str:
    require_schedule(site, None, name)
    assert site.live
    columns = site.live.columns(name, given=json_inputs(inputs or {}))
    with _acting(site) as connection:
        schedules.locked(connection, name)
        if len(runs.with_status(connection, ACTIVE, name)) >= MOST_QUEUED:
            raise Conflict(f"{name} already has {MOST_QUEUED} runs that have not ended.", "Wait, or cancel some.")
        run_id = runs.add(connection, trigger="manual", status="queued", **columns)
        actions.on_run(connection, run_id, "started", _who(site))
        _log(site, "trigger", id=run_id, schedule=name)
    return run_id


def set_paused(site: Site, name: str, *, paused: bool) -> None:
    require_schedule(site, None, name)
    with _acting(site) as connection:
        schedules.set_paused(connection, name, paused=paused, by=_who(site))
        _log(site, "pause" if paused else "resume", schedule=name)


def _who(site: Site, claimed: str | None = None) -> str:
    """Nothing proves a name that comes with the shared token, so it must not read as a named token's."""
    assert site.caller
    name = site.caller.name or claimed or "api"
    taken = site.live and folded(name).strip() in map(folded, site.live.repo.settings.tokens)
    return f"{name} (shared token)" if taken and not site.caller.role else name


def _log(site: Site, action: str, **fields: str) -> None:
    events.info("web.action", action=action, **fields, by=_who(site))


@contextlib.contextmanager
def _acting(site: Site) -> Iterator[sa.Connection]:
    with logged_write(site.database) as connection:
        yield connection
    site.backend.wake()


@contextlib.contextmanager
def _as_conflict() -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise Conflict(error.message, error.hint) from None
