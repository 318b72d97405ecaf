"""Keeps credentials out of a test, also those that came in a run's data and that no variable names."""

import re
from typing import TypeVar

from runner.content.values import map_strings
from runner.lint.credentials import KNOWN_TOKEN, SENSITIVE_NAME
from runner.security.secrets import redact

T = TypeVar("T")
_GONE = "REDACTED"
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END [A-Z ]*PRIVATE KEY-----|\Z)", re.DOTALL)
_URL = re.compile(r"""(?<=\w)://[^\s<>"')\]]+""")
_PASSWORD = re.compile(r"^(://[^/?#@:]*:)(?!\$\{)[^/?#@]+@")
_PARAMETER = re.compile(r"([?&]([\w-]+)=)(?!\$\{)[\w%.~+/=-]{3,}[\w=]")


def scrubbed(value: T) -> T:
    """Equal texts stay equal, so what a test is given still leads to what it expects."""
    return map_strings(redact(value), _text)


def _text(text: str) -> str:
    return _URL.sub(_address, KNOWN_TOKEN.sub(_GONE, _PRIVATE_KEY.sub(_GONE, text)))


def _address(url: re.Match[str]) -> str:
    def parameter(pair: re.Match[str]) -> str:
        return pair[1] + _GONE if re.search(SENSITIVE_NAME, pair[2]) else pair[0]

    return _PARAMETER.sub(parameter, _PASSWORD.sub(rf"\1{_GONE}@", url[0]))
