from collections.abc import Callable
from typing import Any, ClassVar

from runner.kinds.provider import Thinking
from runner.providers import thinking
from runner.providers.others import ByName


class Anthropic(ByName):
    """Calls Claude through Anthropic's API, as in `anthropic:claude-haiku-4-5`.

    Up to Claude 4.5, `reasoning` sets a thinking budget: 1,024 tokens for `low`, plus 30% of the rest of `max_tokens`
    for `medium` or 60% for `high`. Thinking stays off if `max_tokens` is 1,024 or less. From Claude 4.6, the level is
    sent as the effort.

    When several tasks or summaries share long instructions, Cronograph uses Claude's prompt cache if that is cheaper.
    Instructions that use `value` differ for each task and cannot be cached, so put `value` in the `prompt`. The same
    holds for Claude on Bedrock and OpenRouter.

    To share the cache, the first call goes alone. The others wait for it for up to two minutes, or a quarter of the
    time that they have left. A worker that is a mounted workflow does not use the cache.
    """

    name = price_id = "anthropic"
    has_batches = True
    default_url = "https://api.anthropic.com"
    variables: ClassVar = {
        "api_key": ("ANTHROPIC_API_KEY",),
        "base_url": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"),
        "proxy": ("ANTHROPIC_PROXY",),
    }

    def batches(self, access: Any) -> Any:
        from runner.providers.batches.anthropic import MessageBatches

        return MessageBatches(access)

    def chat_model(self, model: str, **options: Any) -> Any:
        from runner.models.connections import http_client

        client = http_client(headers={}, proxy=options.pop("proxy", None), trust_env=True)
        return super().chat_model(model, http_client=client, anthropic_proxy=None, **options)

    def count_input(self, chat: Any, request: Any) -> int:
        counted: int = chat.get_num_tokens_from_messages(request.messages, tools=request.tools)
        return counted

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        return thinking.of_claude(model, level, max_tokens)

    def cache_minimum(self, model: str) -> int | None:
        return thinking.claude_cache_minimum(model)

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        body = request.body
        return send(extra_body=body) if body else send()

    def model_list(self, base_url: str, api_key: str) -> tuple[str, dict[str, str]]:
        return f"{base_url}/v1/models?limit=1000", {"x-api-key": api_key, "anthropic-version": "2023-06-01"}
