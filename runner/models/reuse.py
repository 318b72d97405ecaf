"""Keeps a reply under a digest of its request, so that `plan --replay` pays only for requests that changed."""

import hashlib
import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, message_to_dict, messages_from_dict

from runner.content.values import Value
from runner.core.times import now
from runner.engine.context import Visit
from runner.language import prices
from runner.language.prices import Model
from runner.models.replies import usage_of, with_bytes, without_bytes
from runner.security.personal_data import without


def digest_of(model: Model, messages: Sequence[BaseMessage], *settings: object) -> str:
    """Of all that the model is sent. A change to this makes every kept reply useless."""
    said = [(one.type, one.content, one.name, getattr(one, "tool_calls", None)) for one in messages]
    asked = json.dumps([str(model), model.base_url, said, settings], sort_keys=True, default=repr)
    return hashlib.sha256(asked.encode()).hexdigest()[:32]


def message_from(stored: Value) -> AIMessage:
    reply = messages_from_dict([with_bytes(stored)])[0]
    assert isinstance(reply, AIMessage)
    return reply


def is_wanted(visit: Visit) -> bool:
    return bool(visit.run.known_replies or visit.run.services.replies)


def known_reply(visit: Visit, model: Model, request: str) -> AIMessage | None:
    known = visit.run.known_replies
    if not (known and (stored := known.take(request))):
        return None
    reply = message_from(stored)
    usage = usage_of(reply)
    known.saved_usd.append(prices.cost(model, usage, now()) if usage else 0.0 if model.free else None)
    return reply


def keep(visit: Visit, key: str, request: str, reply: AIMessage) -> None:
    run, whole = visit.run, without_bytes(message_to_dict(reply))
    if run.known_replies:
        run.known_replies.add(request, whole)
    elif run.services.replies:
        # What a guard may block is never stored, and a reply without it would not be the model's.
        said = [whole["data"][part] for part in ("content", "tool_calls", "invalid_tool_calls", "additional_kwargs")]
        if without(run.withholder.withheld_in(said, visit.guards), said) == said:
            run.services.replies.keep(key, request, whole)
