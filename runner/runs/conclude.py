"""Ends a run. Its result, messages, alerts and seen items are one transaction, so a crash keeps all or none."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from runner.content.values import as_text
from runner.core import events
from runner.core.backoff import backoff
from runner.core.errors import RunError
from runner.core.times import iso, now
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.ledger import attempts, journal, records, runs, schedules, seen
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.outbox.enqueue import enqueue_answer
from runner.records.run import ANSWERED
from runner.records.steps import Step
from runner.runs import health, stopping
from runner.runs.brief import brief_outputs, first_reached

if TYPE_CHECKING:
    from runner.engine.execution import Ending

_FIRST_RETRY_SECONDS = 10
_LONGEST_RETRY_SECONDS = 86400
_NOT_RETRIED = ("budget", "policy")


def conclude(state: State, repo: Repo, run: runs.RunRow, ending: "Ending", facts: dict[str, str]) -> None:
    schedule = repo.schedule(run.schedule) if run.schedule else None
    with logged_write(state.database) as connection:
        if schedule:
            schedules.locked(connection, schedule.name)  # before the run, as admission takes them
        runs.fence(connection, run)
        if ending.waiting:
            runs.update(connection, run.id, status="waiting", owner=None, job=None)
            events.info("run.waiting", id=run.id, schedule=run.schedule)
            if schedule:
                health.waits(connection, run)
        elif not (error := ending.error):
            _finish(connection, state, repo, run, ending, facts)
        elif error.kind == "cancelled":
            stopping.cancel(connection, run.id)
        elif not (schedule and _retry_later(connection, run, schedule, error)):
            stopping.fail(connection, run, error)


def _retry_later(connection: sa.Connection, run: runs.RunRow, schedule: Schedule, error: RunError) -> bool:
    """Only the daemon's own runs. It keeps its items meanwhile, so no other run sends them."""
    turned_down = any(approval.decision == "rejected" for approval in records.get(connection, run.id).approvals[-1:])
    if run.owner or run.attempt > schedule.retries.count or error.kind in _NOT_RETRIED:
        return False
    if turned_down and error.kind == "exhausted":
        return False
    first = _FIRST_RETRY_SECONDS if schedule.retries.delay is None else schedule.retries.delay
    when = now() + timedelta(seconds=backoff(run.attempt, first, _LONGEST_RETRY_SECONDS))
    runs.update(connection, run.id, not_before=when, error=stopping.failure_of(error))
    stopping.trace_attempt(connection, run.id)
    attempts.reopen(connection, run, afresh=False)
    events.warning("run.retrying", id=run.id, schedule=run.schedule, at=iso(when), error=stopping.failure_of(error))
    return True


def _finish(
    connection: sa.Connection, state: State, repo: Repo, run: runs.RunRow, ending: "Ending", facts: dict[str, str]
) -> None:
    steps = journal.read_steps(connection, run.id)
    result: dict[str, Any] = {"status": "empty"}
    if ending.outputs:
        output, value = next(iter(ending.outputs.items()))
        status = "degraded" if records.warnings_of(steps) else "succeeded"
        result = {"status": status, "output": output, "answer": as_text(value)}
        if run.schedule:
            result["brief"] = first_reached(brief_outputs(repo, run.schedule, output), ending.outputs)
    runs.end(connection, run, **result)
    runs.forget_progress(connection, run.id)
    delivered = True
    if run.schedule:
        schedule = repo.schedule(run.schedule)
        health.ended_well(connection, run, schedule, empty=result["status"] == "empty")
        health.check_spend(connection, run.id)
        if schedule.deliver:
            delivered = enqueue_answer(connection, state, repo, run, facts)
    if delivered and result["status"] in ANSWERED:
        seen.give_back(connection, run.id, _with_their_stories(steps, [step.dropped for step in steps]))
    elif result["status"] == "empty":
        seen.keep_only(connection, run.id, _with_their_stories(steps, [step.passed_over for step in steps]))
    else:
        seen.give_back(connection, run.id)
    stopping.log_finished(connection, run.id)


def _with_their_stories(steps: list[Step], items: list[list[str]]) -> set[str]:
    """The handles of these items, and of all that were merged into them."""
    handles = {handle for some in items for handle in some}
    for story in (story for step in reversed(steps) for story in step.merged):
        if not handles.isdisjoint(story):
            handles.update(story)
    return handles
