from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, ClassVar

from runner.kinds.provider import Provider, Thinking
from runner.providers import thinking
from runner.providers.chat_completions import with_client


class OpenRouter(Provider):
    """Calls a model through OpenRouter, as in `openrouter:anthropic/claude-haiku-4.5`.

    Costs are recorded at the listed price, although the host that OpenRouter picks may charge another. With
    `reasoning`, only hosts that support it are used.
    """

    name = price_id = extra = "openrouter"
    default_url = "https://openrouter.ai/api/v1"
    variables: ClassVar = {"api_key": ("OPENROUTER_API_KEY",), "base_url": ("OPENROUTER_API_BASE",)}

    def chat_model(self, model: str, **options: Any) -> Any:
        """LangChain's class carries thinking from turn to turn. OpenAI's client sends its requests, since OpenRouter's
        own retries for an hour and drops fields that it does not know."""
        from langchain_openrouter import ChatOpenRouter
        from openai import OpenAI

        sending = {name: options[name] for name in ("base_url", "api_key", "timeout", "max_retries")}
        client = OpenAI(**sending, http_client=with_client({}, trust_env=True)["http_client"])

        def send(extra_body: dict[str, Any], **body: Any) -> Any:
            reply: Any = client.post("/chat/completions", body=extra_body | body, cast_to=object)
            if isinstance(reply, dict) and isinstance(reply.get("error"), dict):  # it had already sent HTTP 200
                raise ValueError(reply["error"])
            return reply

        given = {name: options[name] for name in ("api_key", "max_tokens", "temperature") if name in options}
        return ChatOpenRouter(model=model, client=SimpleNamespace(chat=SimpleNamespace(send=send)), **given)

    def thinking(self, model: str, level: str, max_tokens: int) -> Thinking:
        maker, _, name = model.partition("/")
        found = thinking.of_claude(name, level, max_tokens) if maker == "anthropic" else thinking.of_gpt(name, level)
        if not found.fields:
            return found
        if tokens := found.fields.get("thinking", {}).get("budget_tokens"):
            control = {"max_tokens": tokens}
        else:
            effort = found.fields.get("reasoning_effort") or found.fields.get("output_config", {}).get("effort")
            control = {"effort": effort or "none"}
        # Without this, a model with no such control would ignore it.
        strictly = {} if control == {"effort": "none"} else {"provider": {"require_parameters": True}}
        return found._replace(fields={"reasoning": control, **strictly})

    def cache_minimum(self, model: str) -> int | None:
        return thinking.claude_cache_minimum(model)

    def writes_cache_unasked(self, model: str) -> bool:
        return model.startswith("openai/")

    def ask(self, send: Callable[..., Any], request: Any) -> Any:
        return send(extra_body=request.body)
