"""`${NAME}` references, and keeping their values out of everything that is written down."""

import json
import os
import re
import threading
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from runner.base.errors import CronographError, RunError
from runner.base.values import map_strings

T = TypeVar("T")
REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_CREDENTIAL_NAME = re.compile(r"(API_?KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD)$")
# Hiding shorter values would mangle ordinary words, such as the placeholder key "ollama".
_SHORTEST_HIDDEN = 8

_lock = threading.Lock()
_hidden: dict[str, str] = {}
_from_dotenv: set[str] = set()
_last_good: dict[Path, dict[str, str]] = {}
_rejected: dict[Path, str] = {}


def load_environment(root: Path) -> None:
    """Add `.env` under the real environment, and hide every variable that is named like a credential."""
    values = _read_dotenv(root / ".env")
    with _lock:
        for name in _from_dotenv - values.keys():  # a daemon must stop using a key that was taken out
            _from_dotenv.remove(name)
            os.environ.pop(name, None)
        for name, value in values.items():
            if name in _from_dotenv or name not in os.environ:
                _from_dotenv.add(name)
                os.environ[name] = value
    for name, value in list(os.environ.items()):
        if _CREDENTIAL_NAME.search(name):
            hide(name, value)


def _read_dotenv(path: Path) -> dict[str, str]:
    """A bad file stops a command from starting. A daemon that is running keeps the last good one, so alerts go on."""
    if path.is_file():
        from runner.base.env_file import read_env_file

        try:
            _last_good[path] = read_env_file(path)
        except CronographError as error:
            if path not in _last_good:
                raise
            from runner.base import events

            if _rejected.get(path) != str(error):
                events.error("env.rejected", error=str(error))
            _rejected[path] = str(error)
            return _last_good[path]
    else:
        _last_good[path] = {}
    _rejected.pop(path, None)
    return _last_good[path]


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
    forms = {
        value.strip(),
        quote(os.fsencode(value), safe=""),
        json.dumps(value.strip())[1:-1],
        *_url_credentials(value),
    }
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


def may_hold_a_secret(json_text: str) -> bool:
    """Much quicker than `redact`, which walks the value. For JSON that was written with `ensure_ascii=False`."""
    return any(json.encoder.encode_basestring(secret)[1:-1] in json_text for secret in _hidden)


def redact(value: T) -> T:
    """A copy of any JSON-like value with the hidden strings replaced."""
    hidden = _hidden

    def clean(text: str) -> str:
        for secret, reference in hidden.items():
            text = text.replace(secret, reference)
        return text

    return map_strings(value, clean) if hidden else value
