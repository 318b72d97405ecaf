"""`${NAME}` references, and keeping their values out of everything that is written down."""

import os
import re
import threading
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from runner.base.errors import RunError
from runner.base.values import map_strings

T = TypeVar("T")
REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_CREDENTIAL_NAME = re.compile(r"(API_?KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD)$")
# Hiding shorter values would mangle ordinary words, such as the placeholder key "ollama".
_SHORTEST_HIDDEN = 8

_lock = threading.Lock()
_hidden: dict[str, str] = {}
_from_dotenv: set[str] = set()


def load_environment(root: Path) -> None:
    """Add `.env` under the real environment, and hide every variable that is named like a credential."""
    if (root / ".env").is_file():
        from io import StringIO

        from dotenv import dotenv_values

        from runner.base.files import read_prose

        for name, value in dotenv_values(stream=StringIO(read_prose(root / ".env")), interpolate=False).items():
            if value is not None and (name in _from_dotenv or name not in os.environ):
                _from_dotenv.add(name)
                os.environ[name] = value
    for name, value in list(os.environ.items()):
        if _CREDENTIAL_NAME.search(name):
            hide(name, value)


def lookup(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise RunError("secret", f"{name} is not set.", "Set it in the environment, or in .env at the repo's root.")
    hide(name, value)
    return value


def expand(text: str) -> str:
    """Fill in the references. Only for text from a repo's files, never for a run's data."""
    return REFERENCE.sub(lambda match: lookup(match[1]), text)


def hide(name: str, value: str) -> None:
    """From now on `redact` writes `${name}` for the value, and for the secret parts of a URL."""
    global _hidden
    forms = {value.strip(), quote(value, safe=""), *_url_credentials(value)}
    with _lock:
        if new := {form: f"${{{name}}}" for form in forms - _hidden.keys() if len(form) >= _SHORTEST_HIDDEN}:
            _hidden = dict(sorted((_hidden | new).items(), key=lambda pair: -len(pair[0])))


def _url_credentials(value: str) -> list[str]:
    try:
        url = urlsplit(value)
    except ValueError:
        return []
    if not url.netloc:
        return []
    parts = [url.username or "", *url.path.split("/"), *(given for _, given in parse_qsl(url.query))]
    tokens = [part for part in parts if len(part) >= 16 and "." not in part]
    return [*tokens, url.password or "", unquote(url.password or "")]


def redact(value: T) -> T:
    """A copy of any JSON-like value with the hidden strings replaced."""
    hidden = _hidden

    def clean(text: str) -> str:
        for secret, reference in hidden.items():
            text = text.replace(secret, reference)
        return text

    return map_strings(value, clean) if hidden else value
