"""Puts a call's messages in the form that is kept, less what a guard could block."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.models.replies import blocks_of, breakdown_of, stop_of
from runner.records.messages import CallError, Message, ToolRequest
from runner.security.personal_data import without

ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}
_SHOWN_OTHERWISE = {"text", "tool_use", "tool_call", "function_call"}
_THINKING = {"thinking", "redacted_thinking", "reasoning", "reasoning_content"}


def message_of(message: BaseMessage) -> Message:
    """Thinking is left out, and an image or a file is only named."""
    kinds = (block.get("type") for block in blocks_of(message))
    others = [f"[{kind}]" for kind in kinds if kind and kind not in _SHOWN_OTHERWISE | _THINKING]
    asked = [*getattr(message, "tool_calls", ()), *getattr(message, "invalid_tool_calls", ())]
    return Message(
        getattr(message, "role", None) or ROLES.get(message.type, message.type),
        "\n".join([message.text, *others]) or message.additional_kwargs.get("refusal") or "",
        [ToolRequest(call["id"] or "", call["name"] or "unnamed", _plain(call["args"])) for call in asked],
        getattr(message, "tool_call_id", None),
    )


def _plain(args: Any) -> Any:
    return json.loads(json.dumps(args, default=str))


def ending_of(reply: AIMessage) -> str:
    return "broken" if breakdown_of(reply) else stop_of(reply)


def error_of(visit: Visit, error: RunError) -> CallError:
    """A provider's error may quote what it was sent."""
    message = without(visit.run.withholder.withheld_in(error.message, visit.guards), error.message)
    return CallError(error.kind, message, getattr(error, "status", None), error.transient)


def keepable(
    visit: Visit, messages: Sequence[BaseMessage], rewrite: Callable[[list[Message], list[Message]], None]
) -> list[Message] | None:
    """None if messages are turned off. `rewrite` is given these and their successors, once less need be withheld."""
    if not visit.run.repo.settings.keep_messages:
        return None
    whole, withholder = list(map(message_of, messages)), visit.run.withholder
    if not visit.run.may_block:
        return whole
    data = [[one.text, *(call.args for call in one.tool_calls)] for one in whole]
    kept = _without(withholder.withheld_in(data, visit.guards), whole)

    def put_back() -> None:
        if (fuller := _without(withholder.withheld_in(data, ()), whole)) != kept:
            rewrite(kept, fuller)

    if kept != whole:
        withholder.on_release(put_back)
    return kept


def _without(texts: Mapping[str, str], messages: list[Message]) -> list[Message]:
    return [
        replace(
            one,
            text=without(texts, one.text),
            tool_calls=[replace(call, args=without(texts, call.args)) for call in one.tool_calls],
        )
        for one in messages
    ]
