"""What every model call goes through, whoever makes it: the policy, a reservation before it and its cost after."""

import functools
import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, message_to_dict

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.language import prices
from runner.language.prices import Model, Usage
from runner.models import transcript
from runner.models.failures import CallFailed
from runner.models.replies import usage_of, without_bytes
from runner.records.budgets import Limit
from runner.records.run import Call
from runner.records.steps import Fallback

_POLL_SECONDS = 0.05


def require_allowed(visit: Visit, model: Model) -> None:
    if not visit.run.repo.settings.policy.allows(model):
        message = f"The repo's policy does not allow {model}."
        raise RunError("policy", message, "See `policy.models` in cronograph.yaml.")


def reserve(
    visit: Visit,
    key: str,
    model: Model,
    usd: float | None,
    limits: Sequence[Limit],
    seconds: float,
    deadline: Deadline,
    messages: Sequence[BaseMessage],
) -> int:
    """Gives a ticket, once calls under way have left room. `usd` may be unknown only if there are no limits."""
    if usd is None and limits:
        message = f"{model} has no known price, so the {limits[0]} cannot be kept."
        raise RunError("budget", message, "Give it a `price` under `models` in cronograph.yaml.")
    meter = visit.run.services.meter
    prompt = transcript.keepable(visit, messages, functools.partial(meter.rewrite_prompt, key))
    while True:
        visit.scope.check()
        deadline.check()
        ticket = meter.reserve(
            key,
            node=visit.path,
            model=str(model),
            workflows=(*visit.scope.above, visit.scope.workflow.name),
            usd=usd or 0.0,
            limits=limits,
            seconds=seconds,
            prompt=prompt,
        )
        if ticket is not None:
            return ticket
        time.sleep(_POLL_SECONDS)


def settle(
    visit: Visit, ticket: int, model: Model, reply: AIMessage, stored: Value, at: datetime, seconds: float
) -> Call:
    usage = usage_of(reply)
    cost = prices.cost(model, usage or Usage(), at) if usage or model.free else None
    usage = usage or Usage()
    call = Call(
        visit.path,
        str(model),
        usage.input_tokens,
        usage.output_tokens,
        usage.cached_tokens,
        cost,
        round(seconds, 3),
        reasoning_tokens=usage.reasoning_tokens,
    )
    meter, stop = visit.run.services.meter, transcript.ending_of(reply)
    said = transcript.keepable(visit, [reply], lambda _, fuller: meter.rewrite_reply(ticket, fuller[0], stop))
    meter.settle(ticket, call, stored, said[0] if said else None, stop)
    return call


def release(visit: Visit, ticket: int, error: RunError) -> None:
    maybe_billed = isinstance(error, CallFailed) and error.maybe_billed
    visit.run.services.meter.release(ticket, maybe_billed=maybe_billed, error=transcript.error_of(visit, error))


def storable(visit: Visit, reply: AIMessage, instead: Fallback | None = None) -> Value:
    stored: dict[str, Any] = without_bytes(message_to_dict(reply))
    said = {key: stored["data"][key] for key in ("content", "tool_calls", "invalid_tool_calls", "additional_kwargs")}
    clean = visit.run.withholder.clean
    stored["data"] |= clean(said, visit.guards)
    if instead:  # a provider's error may quote what it was sent
        stored["fallback"] = {**instead, "failed": clean(instead["failed"], visit.guards)}
    return stored
