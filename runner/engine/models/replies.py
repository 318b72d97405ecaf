"""Reads usage and the stop reason from a reply, whichever provider gave it."""

from typing import Any, Literal

from langchain_core.messages import AIMessage

from runner.base.prices import Usage

_CUT = {"length", "max_tokens", "model_context_window_exceeded", "model_length"}
_FILTERED = {"content_filter", "content_filtered", "guardrail_intervened", "refusal"}
_FILTERED |= {"blocklist", "prohibited_content", "recitation", "safety", "spii"}


def usage_of(reply: AIMessage) -> Usage | None:
    if not (usage := reply.usage_metadata):
        return None
    # No real prompt is empty, so a server that says so does not count. A scripted reply has no metadata.
    if not usage["input_tokens"] and reply.response_metadata:
        return None
    details: dict[str, Any] = dict(usage.get("input_token_details") or {})

    def count(*endings: str) -> int:
        # OpenAI's flex and priority tiers put their name in front of the key.
        return sum(value or 0 for key, value in details.items() if key.endswith(endings))

    return Usage(
        input_tokens=usage["input_tokens"],
        output_tokens=usage["output_tokens"],
        cached_tokens=count("cache_read"),
        cache_write_tokens=count("cache_creation", "ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"),
        cache_write_1h_tokens=count("ephemeral_1h_input_tokens"),
    )


def stop_of(reply: AIMessage) -> Literal["done", "cut", "filtered"]:
    keys = ("finish_reason", "stop_reason", "stopReason", "done_reason")
    reasons = {str(reply.response_metadata.get(key)).lower() for key in keys}
    if reasons & _FILTERED or reply.additional_kwargs.get("refusal"):
        return "filtered"
    return "cut" if reasons & _CUT else "done"
