"""Runs a graph inside a node: a mounted workflow, or the body of a map."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from runner.core.environment import in_this_repo
from runner.core.errors import RunError
from runner.engine.context import Scope, Visit
from runner.engine.execution import run_scope
from runner.engine.outside_text import is_reached
from runner.records.steps import Step


def inherited(visit: Visit) -> dict[str, Any]:
    """The fields that any scope takes from the node that it is inside."""
    return {
        "run": visit.run,
        "path": f"{visit.path}/",
        "parent": visit.scope,
        "note": visit.note,
        "verdict": visit.verdict,
        "guards_after": visit.guards,
        "reached": is_reached(visit),
    }


def answer_of(visit: Visit, scope: Scope) -> Step | None:
    """The step of the first output that was reached."""
    try:
        with ThreadPoolExecutor(1) as thread:  # a stack of its own, so that scopes nest to any depth
            outputs = thread.submit(in_this_repo(run_scope), scope).result()
    except RunError as error:
        # The nodes inside have had their retries. Only this node's own time-out is worth another try.
        error.transient = error.transient and not visit.deadline.remaining
        visit.run.services.approvals.withdraw(scope.key)
        raise
    return scope.latest[next(iter(outputs))] if outputs else None
