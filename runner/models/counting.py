"""Asks a provider to count the input of a request, for a budget that has no room for one token a byte."""

import math
from collections.abc import Callable

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.models.connections import call_trace
from runner.net.http import Trace, closing_connections

_SECONDS = 10
# Anthropic calls its count an estimate, and OpenAI counts in the form of another of its APIs.
_MARGIN_SHARE, _MARGIN_TOKENS = 0.02, 50


def counted_input(count: Callable[[], object], deadline: Deadline) -> int | None:
    """The provider's count with a margin, or None if it gives none."""

    def ask(trace: Trace) -> object:
        call_trace.set(trace)
        try:
            return count()
        except Exception:  # noqa: BLE001 - each provider has exceptions of its own, and the caller keeps to the bound
            return None

    try:
        with closing_connections() as trace:
            tokens = deadline.within(_SECONDS, "The count").call(lambda: ask(trace))
    except RunError:
        deadline.check()
        return None
    if type(tokens) is not int or not 0 < tokens < 10**9:
        return None
    return math.ceil(tokens * (1 + _MARGIN_SHARE)) + _MARGIN_TOKENS
