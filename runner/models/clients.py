"""Builds the LangChain chat model for a provider. Each provider's package is imported only if a run uses it."""

import functools
import json
import os
import re
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel

from runner.core.environment import environment, variable
from runner.core.errors import RunError
from runner.language.model_options import option_faults
from runner.language.prices import Model
from runner.language.tuning import Tuning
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
    for _, message, hint in option_faults(json.loads(model.options)):
        raise RunError("policy", f"{model} cannot be called. {message}", hint)
    found = _configured(model)
    # The clients would report either mistake as a lost connection. Neither message may quote the value.
    if found.base_url and not found.base_url.lower().startswith(("http://", "https://")):
        raise RunError("model", f"The base URL of {model} does not start with http:// or https://.")
    if found.api_key and not (found.api_key.isascii() and found.api_key.isprintable()):
        hint = "Copy it again, with no curly quotes or line breaks."
        raise RunError("model", f"The API key of {model} holds a character that no key has.", hint)
    return found


def _configured(model: Model) -> Access:
    provider, options = model.kind, {}
    for option, names in provider.variables.items():
        if name := next((name for name in names if variable(name).strip()), None):
            options[option] = secrets.lookup(name) if option.endswith(("key", "token")) else variable(name).strip()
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
    environment_hash = 0 if provider.default_url else hash(frozenset(environment().items()))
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
        raise RunError(
            "model", f"The provider {model.provider!r} is not installed.", _how_to_add(model, error)
        ) from error
    except Exception as error:  # each provider refuses bad settings with an exception of its own
        raise RunError("model", f"{model} cannot be set up: {' '.join(str(error).split())[:300]}") from error
    return chat


def with_settings(chat: Any, settings: dict[str, Any]) -> Any:
    """A copy that keeps its tools."""
    if isinstance(chat, BaseChatModel):
        return chat.model_copy(update=settings)
    return chat.bound.model_copy(update=settings).bind(**chat.kwargs)


def body_of(tuning: Tuning) -> dict[str, Any]:
    """The fields to add to a request, with secrets filled in."""
    body: dict[str, Any] = _merged(_filled(tuning.options), tuning.thinking)
    return body


def _filled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner) for inner in value]
    return secrets.expand(value) if isinstance(value, str) else value


def _merged(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _merged(below.get(key), value) for key, value in above.items()}


def _how_to_add(model: Model, error: ImportError) -> str:
    from runner.core.installation import command_to_add, command_to_install

    if model.kind.extra:
        return f"To add it, run: {command_to_add(model.kind.extra)}"
    named = re.search(r"pip install (?:-U )?([\w.\[\]-]+)`", str(error))
    return f"To add it, run: {command_to_install([named[1]])}" if named else str(error)
