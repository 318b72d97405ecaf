"""A batch's reply, as the ledger keeps it and as the record shows it."""

from datetime import datetime

from langchain_core.messages import AIMessage, message_to_dict

from runner.content.values import Value
from runner.core.times import now
from runner.language import prices
from runner.language.prices import Model, Usage
from runner.models.replies import breakdown_of, usage_of
from runner.records.batches import PRICE_SHARE
from runner.records.run import Call


def stored_form(reply: AIMessage) -> Value:
    """None for one that was broken off, so that its call is made live."""
    return None if breakdown_of(reply) else message_to_dict(reply)


def call_of(reply: AIMessage, node: str, model: Model, sent: datetime) -> Call:
    usage = usage_of(reply)
    live = prices.cost(model, usage or Usage(), sent) if usage or model.free else None
    usage = usage or Usage()
    counts = usage.input_tokens, usage.output_tokens, usage.cached_tokens
    cost, waited = None if live is None else live * PRICE_SHARE, round((now() - sent).total_seconds(), 3)
    return Call(node, str(model), *counts, cost, waited, batched=True, reasoning_tokens=usage.reasoning_tokens)
