"""Fills in a request, so that no value can leave the path segment, query value, header or JSON string that it is in."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from runner.content.values import Value, as_text
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.language.templates import render, render_text, render_with_secrets
from runner.nodes.http.spec import CONTROL, TEMPLATE_START, Http
from runner.security.secrets import REFERENCE, lookup

Lookup = Callable[[str], str]
_VALUE = "\0"  # marks where a value was put. No encoded value holds it.
_PAST_THE_HOST = re.compile(r"(?i)https?://[^/?#]+[/?]")


@dataclass(frozen=True, repr=False)
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None

    @property
    def digest(self) -> str:
        """Without the headers, which say who asks and not what for."""
        return hashlib.sha256(f"{self.method} {self.url}\n".encode(errors="replace") + (self.body or b"")).hexdigest()


def without_secrets(node: Http, visit: Visit) -> Request:
    """Each `${NAME}` stands for itself, and need not be set."""
    return _fill_in(node, visit, lambda name: f"${{{name}}}")


def with_secrets(node: Http, visit: Visit) -> Request:
    written, *templated = TEMPLATE_START.split(node.url.strip(), maxsplit=1)
    if templated and not _PAST_THE_HOST.match(REFERENCE.sub(lambda match: lookup(match[1]), written)):
        raise RunError("secret", "The secret in `url` gives no scheme and host.", "Set it as in https://example.com.")
    return _fill_in(node, visit, lookup)


def _fill_in(node: Http, visit: Visit, secret: Lookup) -> Request:
    variables = visit.variables(visit.value, str([node.url, node.headers, node.json]))
    headers = {name: render_with_secrets(text, variables, secret).strip() for name, text in node.headers.items()}
    for name, value in headers.items():
        if CONTROL.search(value):
            message = f"The header {name!r} would hold a line break or a control character, so nothing was sent."
            raise RunError("template", message, "Put such text in `json`.")
    body = None
    if node.json is not None:
        try:
            body = json.dumps(_data(node.json, variables, secret), allow_nan=False).encode()
        except ValueError:
            raise RunError("template", "`json` would hold a number that is not finite, so nothing was sent.") from None
    return Request(node.verb, _url(node.url.strip(), variables, secret), headers, body)


def _data(source: Value, variables: Mapping[str, Any], secret: Lookup) -> Value:
    if isinstance(source, dict):
        return {key: _data(inner, variables, secret) for key, inner in source.items()}
    if isinstance(source, list):
        return [_data(inner, variables, secret) for inner in source]
    if isinstance(source, str) and REFERENCE.search(source):
        return render_with_secrets(source, variables, secret)
    return render(source, variables)


def _url(source: str, variables: Mapping[str, Any], secret: Lookup) -> str:
    marked = render_text(source, variables, lambda value: _VALUE + quote(as_text(value), safe="", errors="replace"))
    for segment in re.split("[?#]", marked)[0].split("/"):
        # No encoding helps here: servers read %2E%2E as `..`, and drop an empty segment.
        if _VALUE in segment and (text := unquote(segment.replace(_VALUE, ""))) in ("", ".", ".."):
            message = f"A segment of the URL's path would be {repr(text) if text else 'empty'}, so nothing was sent."
            raise RunError("template", message, "That would name another address.")

    def fill(reference: re.Match[str]) -> str:
        """Encoded data holds no `${`, so each of these is the file's own."""
        value = secret(reference[1])
        is_query_value = marked[: reference.start()].endswith("=") and value != reference[0]
        return quote(value, safe="", errors="replace") if is_query_value else value

    return REFERENCE.sub(fill, marked).replace(_VALUE, "")
