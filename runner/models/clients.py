"""Builds the LangChain chat model for a provider. Each provider's package is imported only if a run uses it."""

import functools
import os
import re
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel

from runner.core.errors import RunError
from runner.language.prices import Model
from runner.models.connections import http_client
from runner.models.variables import VARIABLES
from runner.security import secrets

CHAT_COMPLETIONS = ("openai", "ollama", "local")
_HOSTED = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}


@dataclass(frozen=True)
class Access:
    """All that a client takes from variables. Clients are cached by it, so a changed key gives a new one."""

    base_url: str | None
    api_key: str | None
    options: tuple[tuple[str, str], ...] = ()
    environment_hash: int = 0
    """For another provider's package, which may read variables that we do not know."""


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
    environment, variables = secrets.environment(), VARIABLES.get(model.provider, {})
    options = {}
    for option, names in variables.items():
        if name := next((name for name in names if environment.get(name, "").strip()), None):
            options[option] = secrets.lookup(name) if option.endswith(("key", "token")) else environment[name].strip()
    options |= {key: secrets.expand(given) for key in ("base_url", "api_key") if (given := getattr(model, key))}
    base_url, api_key = options.pop("base_url", None), options.pop("api_key", None)
    if model.provider == "ollama":
        base_url = _ollama_url(base_url or "127.0.0.1")
    if not api_key and base_url and model.provider in (*_HOSTED, "ollama"):
        api_key = "none"  # a server of one's own often wants no key, but the clients insist on one
    # What a client is not given it reads from os.environ, which may hold the .env of another repo in this process.
    base_url = base_url or _HOSTED.get(model.provider)
    key_names = next((names for option, names in variables.items() if option.endswith("key")), ())
    has_key = api_key or any(option.endswith(("key", "token")) for option in options)
    if not has_key and (model.provider in _HOSTED or any(os.environ.get(name, "").strip() for name in key_names)):
        hint = "Set it in the environment, or in .env at the repo's root."
        raise RunError("model", f"{model} needs a key, and {key_names[0]} is not set.", hint)
    environment_hash = 0 if model.provider in (*CHAT_COMPLETIONS, "anthropic") else hash(frozenset(environment.items()))
    return Access(base_url, api_key, tuple(options.items()), environment_hash)


def _ollama_url(host: str) -> str:
    if "://" not in host:
        host = f"http://{host}" if ":" in host else f"http://{host}:11434"
    return host.rstrip("/").removesuffix("/v1") + "/v1"


@functools.lru_cache(64)
def chat_model(
    model: Model, access: Access, max_tokens: int, temperature: float | None, timeout: float
) -> BaseChatModel:
    """With no retries of its own: the node's `retries` decide those. Chat Completions gets its limit with each call."""
    given = {"base_url": access.base_url, "api_key": access.api_key, "temperature": temperature}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    options |= {**dict(access.options), "timeout": timeout, "max_retries": 0}
    try:
        if model.provider in (*CHAT_COMPLETIONS, "anthropic", "azure_openai"):
            options["http_client"] = http_client(
                headers={f"openai-{name}": options.pop(name, None) for name in ("organization", "project")},
                proxy=options.pop("proxy", None),
                trust_env=model.provider != "local",  # a proxy must not get loopback calls
            )
            options["anthropic_proxy" if model.provider == "anthropic" else "openai_proxy"] = None
        if model.provider in CHAT_COMPLETIONS:
            from langchain_openai import ChatOpenAI

            return ChatOpenAI(model=model.name or "local", use_responses_api=False, **options)
        from langchain.chat_models import init_chat_model

        chat: BaseChatModel = init_chat_model(
            model.name, model_provider=model.provider, max_tokens=max_tokens, **options
        )
    except ImportError as error:
        raise RunError("model", f"The provider {model.provider!r} is not installed.", _how_to_add(error)) from error
    except Exception as error:  # each provider refuses bad settings with an exception of its own
        raise RunError("model", f"{model} cannot be set up: {' '.join(str(error).split())[:300]}") from error
    return chat


def _how_to_add(error: ImportError) -> str:
    from runner.core.installation import command_to_install

    named = re.search(r"pip install (?:-U )?([\w.\[\]-]+)`", str(error))
    return f"To add it, run: {command_to_install([named[1]])}" if named else str(error)
