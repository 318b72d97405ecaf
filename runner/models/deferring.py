"""Puts a call off for a batch. Its node pauses, and starts again once the reply is in the ledger."""

import json
from collections.abc import Callable, Sequence

from langchain_core.messages import BaseMessage

from runner.engine.batching import Deferred
from runner.engine.context import Paused, Visit
from runner.language.prices import Model
from runner.models.connections import Captured, capturing
from runner.models.transcript import message_of
from runner.records.batches import PRICE_SHARE, Route


def may_defer(visit: Visit, key: str, model: Model) -> bool:
    batching = visit.run.batching
    if not (batching and model.batch and model.kind.has_batches):
        return False
    # What a guard could block is never stored, so it would not outlast the wait.
    if visit.guards or visit.run.withholder.withholds:
        return False
    if key.partition(":")[0] in batching.live_steps:
        return False
    return key not in batching.tried and str(model) not in batching.given_up


def defer(
    visit: Visit, key: str, model: Model, live_usd: float, messages: Sequence[BaseMessage], ask: Callable[[], object]
) -> Paused:
    """`ask` makes the live call. Its request is taken before it is sent, so a batch asks exactly the same."""
    assert visit.run.batching
    visit.scope.check()
    try:
        with capturing():
            ask()
    except Captured as captured:
        request = captured.request
    else:
        raise AssertionError(f"the client of {model} is not ours")
    visit.run.batching.deferred[key] = Deferred(
        key=key,
        node=visit.path,
        workflows=(*visit.scope.above, visit.scope.workflow.name),
        model=model,
        route=Route(request.url.path, request.headers.get("anthropic-beta", "")),
        body={name: value for name, value in json.loads(request.content).items() if name != "stream"},
        prompt=list(map(message_of, messages)) if visit.run.repo.settings.keep_messages else None,
        size=len(request.content),
        usd=live_usd * PRICE_SHARE,
        limits=visit.scope.limits,
    )
    return Paused()
