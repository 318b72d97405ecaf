"""Holds a call back until its alias's `rate` has room for it."""

import uuid
from collections.abc import Callable, Sequence

from langchain_core.messages import AIMessage

from runner.core import events
from runner.core.errors import RunError
from runner.engine.context import Stopped, Visit
from runner.language.prices import RateLimit
from runner.ledger import rates as ledger
from runner.models.failures import CallFailed, Unavailable
from runner.models.replies import usage_of

_POLL_SECONDS = 0.5


def within(visit: Visit, rates: Sequence[RateLimit], tokens: int, send: Callable[[], AIMessage]) -> AIMessage:
    """`tokens` is what the call counts as until its reply says what it used."""
    meter, call = visit.run.services.meter, uuid.uuid4().hex
    used: int | None = None
    try:
        _wait(visit, call, rates, tokens)
        used = tokens
        reply = send()
        if usage := usage_of(reply):
            used = usage.input_tokens + usage.output_tokens
        return reply
    except (RunError, Stopped) as error:
        if isinstance(error, Stopped | Unavailable) or error.kind == "budget":
            used = None
        elif isinstance(error, CallFailed) and not error.maybe_billed:
            used = 0
        raise
    finally:
        meter.insist(lambda connection: ledger.finish(connection, call, rates, used), sync=False)


def _wait(visit: Visit, call: str, rates: Sequence[RateLimit], tokens: int) -> None:
    meter, logged = visit.run.services.meter, False
    while full := meter.insist(lambda connection: ledger.take(connection, call, rates, tokens), sync=False):
        if not logged:
            events.info("model.rate_wait", id=meter.run.id, node=visit.path, alias=full.alias)
            logged = True
        visit.scope.check()
        try:
            visit.deadline.sleep(_POLL_SECONDS)
        except RunError as error:
            if error.kind == "timeout":
                error.hint = f"It was waiting for the `rate` of the alias {full.alias!r}. Raise that, or the `timeout`."
            raise
