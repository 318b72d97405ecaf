"""A model call as a span, in the words of OpenTelemetry's conventions for generative AI."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from runner.engine.context import Visit
from runner.language.prices import Model
from runner.models.replies import breakdown_of, stop_of, usage_of
from runner.models.transcript import message_of
from runner.records.run import Call
from runner.tracing.collector import never_failing
from runner.tracing.span import Span

_PROVIDERS = {
    "azure_openai": "azure.ai.openai",
    "azure_ai": "azure.ai.inference",
    "google_genai": "gcp.gemini",
    "google_vertexai": "gcp.vertex_ai",
    "google_anthropic_vertex": "gcp.vertex_ai",
    "ibm": "ibm.watsonx.ai",
    "mistralai": "mistral_ai",
    "xai": "x_ai",
}


@contextlib.contextmanager
def traced_call(
    visit: Visit,
    model: Model,
    messages: Sequence[BaseMessage],
    max_tokens: int | None,
    temperature: float | None = None,
) -> Iterator[Callable[[AIMessage, Call], None]]:
    """Gives what is to be told of the reply."""
    trace, span = visit.run.trace, call_span(model, visit.path)
    span.attributes |= {"gen_ai.request.max_tokens": max_tokens, "gen_ai.request.temperature": temperature}
    if trace.with_text:
        with never_failing():
            span.text["gen_ai.input.messages"] = [_message(message) for message in messages]
    with trace.timed(span, under=visit.key):
        yield lambda reply, call: add_reply(span, reply, call) if trace.is_on else None


def call_span(model: Model, node: str) -> Span:
    provider = "aws.bedrock" if "bedrock" in model.provider else _PROVIDERS.get(model.provider, model.provider)
    asked = {"gen_ai.operation.name": "chat", "gen_ai.provider.name": provider, "gen_ai.request.model": model.name}
    return Span(f"chat {model.name}", {**asked, "cronograph.node.name": node}, is_client=True)


def add_reply(span: Span, reply: AIMessage, call: Call) -> None:
    with never_failing():
        said, reason = reply.response_metadata, _finish_reason(reply)
        span.attributes |= {
            "gen_ai.response.model": said.get("model_name") or said.get("model"),
            "gen_ai.response.id": said.get("id"),
            "gen_ai.response.finish_reasons": [reason],
            "cronograph.call.cost_usd": call.cost_usd,
            "cronograph.call.batched": call.batched,
        }
        if usage := usage_of(reply):
            span.attributes |= {
                "gen_ai.usage.input_tokens": usage.input_tokens,
                "gen_ai.usage.output_tokens": usage.output_tokens,
                "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens or None,
                "gen_ai.usage.cache_write.input_tokens": usage.cache_write_tokens or None,
                "gen_ai.usage.reasoning.output_tokens": usage.reasoning_tokens or None,
            }
        if reason == "error":
            span.error = "model", "The reply was broken off."
        span.text["gen_ai.output.messages"] = [_message(reply) | {"finish_reason": reason}]


def _finish_reason(reply: AIMessage) -> str:
    done = "error" if breakdown_of(reply) else "tool_call" if reply.tool_calls else "stop"
    return {"cut": "length", "filtered": "content_filter"}.get(stop_of(reply), done)


def _message(message: BaseMessage) -> dict[str, Any]:
    said = message_of(message)
    parts: list[dict[str, Any]] = [{"type": "text", "content": said.text}] if said.text else []
    if isinstance(message, ToolMessage):
        parts = [{"type": "tool_call_response", "id": message.tool_call_id, "response": said.text}]
    parts += [{"type": "tool_call", "id": one.id, "name": one.tool, "arguments": one.args} for one in said.tool_calls]
    return {"role": said.role, "parts": parts}
