"""Reads usage and the stop reason from a reply, whichever provider gave it."""

import base64
import contextlib
from collections.abc import Iterator
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage

from runner.language.input_bound import most_input_tokens
from runner.language.prices import Model, Usage

_CUT = {"length", "max_tokens", "model_context_window_exceeded", "model_length", "max_output_tokens"}
_FILTERED = {"content_filter", "content_filtered", "guardrail_intervened", "refusal"}
_FILTERED |= {"blocklist", "prohibited_content", "recitation", "safety", "spii"}
_BROKEN = {"error", "abort", "aborted", "cancelled", "insufficient_system_resource", "network_error", "pause_turn"}
_BROKEN |= {"malformed_function_call", "malformed_model_output", "malformed_tool_use", "unexpected_tool_call"}
_BYTES = "cronograph_base64"
_MOST_TOKENS = 10**9
_THINKING = ("thinking", "redacted_thinking", "reasoning", "reasoning_content")


def usage_of(reply: AIMessage) -> Usage | None:
    """None if the provider gave no counts, or ones that cannot be right."""
    usage = _reported(reply)
    return usage if usage and _is_possible(usage) else None


def billing_warnings(reply: AIMessage, model: Model, max_input_tokens: int, max_tokens: int) -> Iterator[str]:
    if not (usage := _reported(reply)):
        return
    if not _is_possible(usage):
        yield f"{model} gave token counts that cannot be right, so the call's cost is not known."
        return
    for side, billed, field, limit, bound in (
        ("input", usage.input_tokens, "max_input_tokens", max_input_tokens, most_input_tokens(max_input_tokens)),
        ("output", usage.output_tokens, "max_tokens", max_tokens, max_tokens),
    ):
        if billed > limit:
            yield (
                f"{model} billed {billed:,} {side} tokens, although `{field}` is {limit:,}. "
                f"A run can then cost more than its ceiling{', and pass a budget' if billed > bound else ''}."
            )


def _is_possible(usage: Usage) -> bool:
    in_range = all(0 <= count <= _MOST_TOKENS for count in vars(usage).values())
    return in_range and usage.cached_tokens + usage.cache_write_tokens <= usage.input_tokens


def _reported(reply: AIMessage) -> Usage | None:
    if not (usage := reply.usage_metadata):
        return None
    # No real prompt is empty, so a server that says so does not count. A scripted reply has no metadata.
    if not usage["input_tokens"] and reply.response_metadata:
        return None
    details: dict[str, Any] = dict(usage.get("input_token_details") or {})

    def count(*endings: str) -> int:
        # OpenAI's flex and priority tiers put their name in front of the key.
        return sum(value or 0 for key, value in details.items() if key.endswith(endings))

    written: dict[str, Any] = dict(usage.get("output_token_details") or {})
    output, thought = usage["output_tokens"], sum(n or 0 for key, n in written.items() if key.endswith("reasoning"))
    if thought and usage["total_tokens"] == usage["input_tokens"] + output + thought:  # as xAI counts
        output += thought
    return Usage(
        input_tokens=usage["input_tokens"],
        output_tokens=output,
        reasoning_tokens=max(0, min(thought, output)),
        cached_tokens=count("cache_read"),
        cache_write_tokens=count("cache_creation", "ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"),
        cache_write_1h_tokens=count("ephemeral_1h_input_tokens"),
    )


def blocks_of(message: BaseMessage) -> list[dict[str, Any]]:
    """Plain text has none."""
    return [] if isinstance(message.content, str) else [block for block in message.content if isinstance(block, dict)]


def _reasons(reply: AIMessage) -> set[str]:
    keys = ("finish_reason", "stop_reason", "stopReason", "done_reason")
    said = reply.response_metadata
    reasons = {str(said.get(key)).lower() for key in keys}
    reasons.add(str((said.get("incomplete_details") or {}).get("reason")))  # OpenAI's Responses API
    refuses = any(block.get("type") == "refusal" for block in blocks_of(reply))
    if refuses or (said.get("prompt_feedback") or {}).get("block_reason"):  # the latter is Gemini's
        reasons.add("refusal")
    return reasons


def breakdown_of(reply: AIMessage) -> str | None:
    """The stop reason, if it says that the provider failed midway."""
    return min(_reasons(reply) & _BROKEN, default=None)


def stop_of(reply: AIMessage) -> Literal["done", "cut", "filtered"]:
    reasons = _reasons(reply)
    if reasons & _FILTERED or reply.additional_kwargs.get("refusal"):
        return "filtered"
    return "cut" if reasons & _CUT else "done"


def with_text(message: BaseMessage, text: str) -> str | list[Any]:
    """Its content with other text. Thinking is signed, and must go back to its provider as it came."""
    others = [block for block in blocks_of(message) if block.get("type") != "text"]
    thinking = [block for block in others if block.get("type") in _THINKING]
    said = [{"type": "text", "text": text}] if text else []
    return [*thinking, *said, *(block for block in others if block not in thinking)] if others else text


def with_other_calls(reply: AIMessage, calls: list[Any]) -> AIMessage:
    """Its thinking and its text, with no trace of the tool calls that it made."""
    thinking = [block for block in blocks_of(reply) if block.get("type") in _THINKING]
    content = with_text(AIMessage([*thinking]), reply.text)
    kept = {key: value for key, value in reply.additional_kwargs.items() if key.startswith("reasoning")}
    changed = {"content": content, "tool_calls": calls, "invalid_tool_calls": [], "additional_kwargs": kept}
    return reply.model_copy(update=changed)


def without_bytes(value: Any) -> Any:
    """As JSON can hold it. Bedrock gives encrypted thinking as bytes."""
    if isinstance(value, dict):
        return {key: without_bytes(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [without_bytes(inner) for inner in value]
    return {_BYTES: base64.b64encode(value).decode()} if isinstance(value, bytes) else value


def with_bytes(value: Any) -> Any:
    if isinstance(value, list):
        return [with_bytes(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {_BYTES}:
        with contextlib.suppress(ValueError, TypeError):  # a model may write this key, or a guard withhold a part
            return base64.b64decode(value[_BYTES])
    return {key: with_bytes(inner) for key, inner in value.items()}
