"""Builds the LangChain chat model for a provider. Each provider's package is imported only if a run uses it."""

import functools
import os
import re
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel

from runner.core.environment import environment
from runner.core.errors import RunError
from runner.language.prices import Model
from runner.security import secrets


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
    variables, provider = environment(), model.kind
    options = {}
    for option, names in provider.variables.items():
        if name := next((name for name in names if variables.get(name, "").strip()), None):
            options[option] = secrets.lookup(name) if option.endswith(("key", "token")) else variables[name].strip()
    options |= {key: secrets.expand(given) for key in ("base_url", "api_key") if (given := getattr(model, key))}
    base_url, api_key = options.pop("base_url", None), options.pop("api_key", None)
    key_names = next((names for option, names in provider.variables.items() if option.endswith("key")), ())
    if provider.default_url:
        if not api_key and (base_url or not key_names):
            api_key = "none"  # a server of one's own often wants no key, but the clients insist on one
        base_url = provider.full_url(base_url or provider.default_url)
    # What a client is not given it reads from os.environ, which may hold the .env of another repo in this process.
    has_key = api_key or any(option.endswith(("key", "token")) for option in options)
    if not has_key and (provider.default_url or any(os.environ.get(name, "").strip() for name in key_names)):
        hint = "Set it in the environment, or in .env at the repo's root."
        raise RunError("model", f"{model} needs a key, and {key_names[0]} is not set.", hint)
    environment_hash = 0 if provider.default_url else hash(frozenset(variables.items()))
    return Access(base_url, api_key, tuple(options.items()), environment_hash)


@functools.lru_cache(64)
def chat_model(
    model: Model, access: Access, max_tokens: int, temperature: float | None, timeout: float
) -> BaseChatModel:
    """With no retries of its own: the node's `retries` decide those."""
    given = {"base_url": access.base_url, "api_key": access.api_key, "temperature": temperature}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    options |= {**dict(access.options), "max_tokens": max_tokens, "timeout": timeout, "max_retries": 0}
    try:
        chat: BaseChatModel = model.kind.chat_model(model.name, **options)
    except ImportError as error:
        raise RunError("model", f"The provider {model.provider!r} is not installed.", _how_to_add(error)) from error
    except Exception as error:  # each provider refuses bad settings with an exception of its own
        raise RunError("model", f"{model} cannot be set up: {' '.join(str(error).split())[:300]}") from error
    return chat


def _how_to_add(error: ImportError) -> str:
    from runner.core.installation import command_to_install

    named = re.search(r"pip install (?:-U )?([\w.\[\]-]+)`", str(error))
    return f"To add it, run: {command_to_install([named[1]])}" if named else str(error)
