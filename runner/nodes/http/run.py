import contextlib
import json
import threading

from runner.content.json_text import read_json
from runner.content.text import decode_text, without_controls
from runner.content.values import Value, map_strings, shorten
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.language.templates import NotRun
from runner.net import http
from runner.nodes.http.places import place_of
from runner.nodes.http.request import Request, with_secrets, without_secrets
from runner.nodes.http.spec import Http
from runner.records.steps import Outcome
from runner.security.secrets import redact, redact_error

MAX_REPLY_BYTES = 5_000_000
"""Limit: An `http` node reads a reply of up to {:size}. A larger one fails the node, unless the server had already
accepted a write.
"""
_MOST_EXPLANATION = 300
_DIFFERS = (
    "An earlier attempt's request was answered, so this one was not sent, although its URL or body differs. "
    "The value is the earlier reply."
)


def run(node: Http, visit: Visit) -> Outcome:
    store, digest = visit.run.services.requests, without_secrets(node, visit).digest
    if store.is_trial:
        return unsent(visit)
    request = with_secrets(node, visit)
    entry = store.enter(place_of(visit, store.earlier_places), visit.key)
    # Another read does no harm, and the reply to a different one would be wrong.
    if entry.answered is None or (request.method == "GET" and entry.answered != digest):
        value = _send(request, entry.idempotency_key, node, visit)
        visit.store([value], lambda reply: store.save_reply(entry, digest, reply))
        return replied(value)
    if entry.answered != digest:
        visit.warn(_DIFFERS)
    if entry.reply is None:
        visit.warn("An earlier attempt's request was answered, but the reply is past `retention`. The value is empty.")
    return replied(entry.reply[0] if entry.reply else NotRun())


def replied(value: Value) -> Outcome:
    return Outcome(value=value, quotes=True)


def unsent(visit: Visit) -> Outcome:
    visit.warn("Evals and replays send no request, so the value is empty.")
    return Outcome(value=NotRun())


def _send(request: Request, key: str, node: Http, visit: Visit) -> Value:
    ours = {"idempotency-key": key} | ({} if request.body is None else {"content-type": "application/json"})
    accepted = threading.Event()
    try:
        reply = http.request(
            request.method,
            request.url,
            headers=ours | {name.lower(): value for name, value in request.headers.items()},
            body=request.body,
            deadline=visit.deadline,
            allowed_hosts=visit.run.repo.settings.policy.hosts,
            timeout=node.timeout or http.TIMEOUT_SECONDS,
            max_bytes=MAX_REPLY_BYTES,
            on_success=accepted.set,
            read_refusals=True,
        )
    except RunError as error:
        if accepted.is_set() and request.method != "GET":  # it has had its effect, so it must not be tried again
            visit.warn(f"The request was accepted, but its reply was lost: {error.message.rstrip('.')}.")
            return NotRun()
        if not isinstance(error, http.HttpError):
            raise
        kind = "http" if error.kind == "source" else error.kind
        message = f"The {request.method} request failed: {error}.{_explanation(error.reply)}"
        raise RunError(kind, message, transient=error.transient, retry_after=error.retry_after) from None
    return redact(_read(reply))  # a server may repeat what it was sent, and the value may go on to a model


def _explanation(reply: http.Response | None) -> str:
    if not reply or "html" in reply.headers.get("content-type", "").lower():
        return ""
    # Before it is written as JSON or cut, either of which would hide a secret from the search.
    said = map_strings(_read(reply), redact_error)
    text = redact_error(said if isinstance(said, str) else json.dumps(said, ensure_ascii=False))
    line = shorten(without_controls(text), _MOST_EXPLANATION)
    return f" The server said: {line}" if line and said != {} else ""


def _read(reply: http.Response) -> Value:
    says_json = "json" in reply.headers.get("content-type", "").lower()
    text = decode_text(reply.body, reply.charset or ("utf-8" if says_json else None))
    if says_json or text.startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            return read_json(text)
    return text
