"""Another attempt at a run that a person asks for."""

import sqlalchemy as sa

from runner.core.errors import Refused
from runner.ledger import attempts, journal, runs
from runner.nodes.fetch.spec import Fetch


def require_retryable(run: runs.RunRow) -> runs.RunRow:
    if run.status not in ("failed", "cancelled"):
        hint = "`cronograph schedules backfill` runs slots that were skipped." if run.status == "skipped" else ""
        raise Refused(
            f"Only a failed or cancelled run can be retried, and the status of {run.id} is {run.status}.", hint
        )
    if not run.started and run.error and run.error["kind"] == "input":
        hint = "Mend the schedule's `inputs`, then run `cronograph schedules trigger` with --input or --event."
        raise Refused(f"The run {run.id} never had its inputs, so it cannot be retried.", hint)
    if run.trigger == "eval":
        raise Refused(f"The run {run.id} is part of an eval.", "Run the eval again.")
    if run.trigger == "replay":
        raise Refused(f"The run {run.id} is a replay.", "Replay the old run again.")
    return run


def reopen(connection: sa.Connection, run_id: str, *, files_changed: bool = False) -> None:
    """Leaves it queued. A run gives its items back when it fails, so one that had fetched any starts afresh."""
    run = require_retryable(runs.locked(connection, run_id))
    fetched = any(step.kind == Fetch.type for step in journal.read_steps(connection, run.id))
    attempts.reopen(connection, run, afresh=files_changed or fetched or run.pruned)
    runs.update(connection, run.id, owner=None, not_before=None, deliver_within=None, pruned=False, warnings=[])
