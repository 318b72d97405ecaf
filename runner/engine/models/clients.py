"""Builds the LangChain chat model for a provider. Each provider's package is imported only if a run uses it."""

import functools
import os
import re
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel

from runner.base import secrets
from runner.base.errors import RunError
from runner.base.prices import Model

_KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
_URL_VARIABLES = {
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    "anthropic": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"),
    "ollama": ("OLLAMA_HOST",),
}
CHAT_COMPLETIONS = ("openai", "ollama", "local")


@dataclass(frozen=True)
class Access:
    base_url: str | None
    api_key: str | None


def access(model: Model) -> Access:
    """The address and key, from the settings or the provider's usual variables."""
    found = _configured(model)
    # The clients would report either mistake as a lost connection. Neither message may quote the value.
    if found.base_url and not found.base_url.lower().startswith(("http://", "https://")):
        raise RunError("model", f"The base URL of {model} does not start with http:// or https://.")
    if found.api_key and not (found.api_key.isascii() and found.api_key.isprintable()):
        hint = "Copy it again, with no curly quotes or line breaks."
        raise RunError("model", f"The API key of {model} holds a character that no key has.", hint)
    return found


def _configured(model: Model) -> Access:
    from_environment = (os.environ.get(name, "").strip() for name in _URL_VARIABLES.get(model.provider, ()))
    base_url = secrets.expand(model.base_url) if model.base_url else next(filter(None, from_environment), None)
    if model.provider == "ollama":
        base_url = _ollama_url(base_url or "127.0.0.1")
    if model.api_key:
        return Access(base_url, secrets.expand(model.api_key))
    variable = _KEY_VARIABLES.get(model.provider)
    if variable and os.environ.get(variable, "").strip():
        return Access(base_url, secrets.lookup(variable))
    if variable and not base_url:
        hint = "Set it in the environment, or in .env at the repo's root."
        raise RunError("model", f"{model} needs a key, and {variable} is not set.", hint)
    # A server of one's own often wants no key, but the clients insist on one.
    return Access(base_url, "none" if variable or model.provider == "ollama" else None)


def _ollama_url(host: str) -> str:
    if "://" not in host:
        host = f"http://{host}" if ":" in host else f"http://{host}:11434"
    return host.rstrip("/").removesuffix("/v1") + "/v1"


@functools.lru_cache(64)
def chat_model(
    model: Model, access: Access, max_tokens: int, temperature: float | None, timeout: float
) -> BaseChatModel:
    """With no retries of its own: the node's `retries` decide those."""
    given = {"base_url": access.base_url, "api_key": access.api_key, "temperature": temperature}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    options |= {"max_tokens": max_tokens, "timeout": timeout, "max_retries": 0}
    try:
        if model.provider in CHAT_COMPLETIONS:
            from langchain_openai import ChatOpenAI

            if model.provider == "local":
                import httpx2

                options["http_client"] = httpx2.Client(trust_env=False)  # a proxy must not get loopback calls
            return ChatOpenAI(model=model.name or "local", use_responses_api=False, **options)
        from langchain.chat_models import init_chat_model

        chat: BaseChatModel = init_chat_model(model.name, model_provider=model.provider, **options)
    except ImportError as error:
        raise RunError("model", f"The provider {model.provider!r} is not installed.", _how_to_add(error)) from error
    except Exception as error:  # each provider refuses bad settings with an exception of its own
        raise RunError("model", f"{model} cannot be set up: {' '.join(str(error).split())[:300]}") from error
    return chat


def _how_to_add(error: ImportError) -> str:
    from runner.base.installation import command_to_install

    named = re.search(r"pip install (?:-U )?([\w.\[\]-]+)`", str(error))
    return f"To add it, run: {command_to_install([named[1]])}" if named else str(error)
