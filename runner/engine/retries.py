"""A node's `timeout` and `retries`, and the failures that no node may pass over."""

from collections.abc import Callable
from typing import TypeVar

from runner.core.backoff import backoff
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Scope
from runner.kinds.node import Node

T = TypeVar("T")
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 60


def with_retries(node: Node, scope: Scope, attempt: Callable[[Deadline], T]) -> T:
    first = _FIRST_RETRY_SECONDS if node.retries.delay is None else node.retries.delay
    uncounted = 0
    while True:
        try:
            return attempt(scope.deadline.within(node.timeout, "The node"))
        except RunError as error:
            # A model with fallbacks has retries of its own. Cleared, so that a mount above counts for itself.
            failures, error.counted = error.counted, None
            if failures is None:
                failures = uncounted = uncounted + 1
            if not error.transient or failures > node.retries.count or not scope.deadline.remaining:
                raise
            if not failures:
                continue
            wait = max(backoff(failures, first, _LONGEST_RETRY_SECONDS), min(error.retry_after, _LONGEST_RETRY_SECONDS))
        scope.deadline.cancelled.wait(min(wait, scope.deadline.remaining))


def ends_the_run(error: RunError, scope: Scope) -> bool:
    """Going on after it would hide that the run as a whole cannot."""
    return error.kind in ("budget", "cancelled", "policy", "script") or not scope.deadline.remaining
