import json
from collections.abc import Iterator
from typing import Any, ClassVar

from runner.providers.chat_completions import ChatCompletions


class OpenAI(ChatCompletions):
    """Calls OpenAI, or any server that speaks its Chat Completions API, as in `openai:gpt-4o-mini`.

    A server at an address of your own needs no key unless it asks for one. It is sent both `max_tokens` and
    `max_completion_tokens`, and only one of them if it refuses the other.

    Models that need the Responses API, such as the `-pro` and `-codex` ones, are called through it without any setting.
    `reasoning` is sent as the reasoning effort. Replies through the Responses API are not stored at the provider.
    """

    name = price_id = "openai"
    has_batches = has_responses = True
    default_url = "https://api.openai.com/v1"
    variables: ClassVar = {
        "api_key": ("OPENAI_API_KEY",),
        "base_url": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        "organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
        "project": ("OPENAI_PROJECT_ID",),
        "proxy": ("OPENAI_PROXY",),
    }

    def writes_cache_unasked(self, model: str) -> bool:
        return True

    def batches(self, access: Any) -> Any:
        from runner.providers.batches.openai import FileBatches

        return FileBatches(access)

    def count_input(self, chat: Any, request: Any) -> int:
        """Only the Responses API counts, so the request is put in its form."""
        items = [item for message in request.messages for item in _input_items(message)]
        tools = [{"type": "function", **tool["function"], "strict": False} for tool in request.tools]
        counter = chat.root_client.responses.input_tokens
        counted: int = counter.count(model=request.model.name, input=items, tools=tools).input_tokens
        return counted


def _input_items(message: Any) -> Iterator[dict[str, Any]]:
    if message.type == "tool":
        yield {"type": "function_call_output", "call_id": message.tool_call_id, "output": message.text}
    elif message.text:
        yield {"role": {"system": "system", "ai": "assistant"}.get(message.type, "user"), "content": message.text}
    for call in getattr(message, "tool_calls", ()):
        arguments = json.dumps(call["args"], ensure_ascii=False)
        yield {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": arguments}
