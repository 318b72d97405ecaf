"""What the providers that speak OpenAI's Chat Completions share.

Some servers know only the old name of `max_tokens` or only the new one, and ignore the other. So both are sent, unless
the server refuses that.
"""

import re
from collections.abc import Callable
from typing import Any

from runner.kinds.provider import Provider, Thinking
from runner.providers import responses, thinking

OLD_NAME, NEW_NAME = "max_tokens", "max_completion_tokens"
_ABOUT_THE_NUMBER = r"too (large|high|big|low|small)|at (most|least)|(less|greater) than|exceed|context"
_REDIRECT = r"v1/responses|responses api|chatcompletion operation does not work"
_accepted: dict[tuple[str, str], tuple[str, ...]] = {}
"""By base URL and model, the names that were taken after others had been refused."""


class ChatCompletions(Provider):
    uses_proxies = True
    has_responses = False

    def chat_model(self, model: str, **options: Any) -> Any:
        from langchain_openai import ChatOpenAI

        del options["max_tokens"]  # `ask` sends it with each call
        return ChatOpenAI(model=model or self.name, use_responses_api=False, **with_client(options, self.uses_proxies))

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        return thinking.of_gpt(model, level)

    def limit_names(self, base_url: str) -> tuple[str, ...]:
        return (NEW_NAME,) if base_url.startswith("https://api.openai.com/") else (OLD_NAME, NEW_NAME)

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        """Through the API that the model is known to need, or else the one that the server asks for."""
        from runner.models.failures import CallFailed

        if self.has_responses and responses.is_needed(request):
            try:
                return responses.ask(send, request)
            except CallFailed as failure:  # a gateway may have only Chat Completions
                if failure.status not in (404, 405, 501) or "model" in failure.details:
                    raise
            return self._complete(send, request)
        try:
            return self._complete(send, request)
        except CallFailed as failure:
            if not (self.has_responses and failure.status in (400, 404) and re.search(_REDIRECT, failure.details)):
                raise
        return responses.ask(send, request)

    def _complete(self, send: Callable[..., Any], request: Any) -> Any:
        """Asks again, in other words, a server that refuses a field. A refusal costs nothing."""
        from runner.models.failures import CallFailed

        server = (request.access.base_url, request.model.name)
        tried = [_accepted.get(server, self.limit_names(server[0]))]
        shape = {}
        if (schema := request.schema) and not request.tools:
            shape["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        while True:
            try:
                reply = send(extra_body=request.body | dict.fromkeys(tried[-1], request.max_tokens) | shape)
            except CallFailed as failure:
                refusal = failure.details if failure.status in (400, 422) else ""
                if shape and "response_format" in refusal:
                    shape = {}  # the prompt states the shape too
                elif names := _next_names(refusal, tried):
                    tried.append(names)
                else:
                    raise
            else:
                if len(tried) > 1:
                    _accepted[server] = tried[-1]
                return reply

    def model_list(self, base_url: str, api_key: str) -> tuple[str, dict[str, str]]:
        return f"{base_url}/models", {"authorization": f"Bearer {api_key}"}


def with_client(options: dict[str, Any], trust_env: bool) -> dict[str, Any]:
    from runner.models.connections import http_client, unused_async_client

    headers = {f"openai-{name}": options.pop(name, None) for name in ("organization", "project")}
    client = http_client(headers=headers, proxy=options.pop("proxy", None), trust_env=trust_env)
    # LangChain's own socket options would apply to neither client, yet it would warn that they bypass a proxy.
    clients = {"http_client": client, "http_async_client": unused_async_client(), "http_socket_options": ()}
    return options | clients | {"openai_proxy": None}


def _next_names(refusal: str, tried: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """None unless the server refused a name. After a refused number, the other name might only be ignored."""
    named = re.search(f"{OLD_NAME}|{NEW_NAME}", refusal)
    if not named or re.search(_ABOUT_THE_NUMBER, refusal):
        return None
    choices = [(NEW_NAME,), (OLD_NAME,)] if named[0] == OLD_NAME else [(OLD_NAME,), (NEW_NAME,)]
    return next((names for names in choices if names not in tried), None)
