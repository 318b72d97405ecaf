"""A node's `timeout` and `retries`, and the failures that no node may pass over."""

import itertools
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
    for failures in itertools.count(1):
        try:
            return attempt(scope.deadline.within(node.timeout, "The node"))
        except RunError as error:
            if not error.transient or failures > node.retries.count or not scope.deadline.remaining:
                raise
            wait = max(backoff(failures, first, _LONGEST_RETRY_SECONDS), min(error.retry_after, _LONGEST_RETRY_SECONDS))
        scope.deadline.cancelled.wait(min(wait, scope.deadline.remaining))
    raise AssertionError("the count never ends")


def ends_the_run(error: RunError, scope: Scope) -> bool:
    """Going on after it would hide that the run as a whole cannot."""
    return error.kind in ("budget", "cancelled", "policy", "script") or not scope.deadline.remaining
