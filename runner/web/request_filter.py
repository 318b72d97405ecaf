"""What every request passes first: who sent it, from which site, and how large it is.

A request from another site cannot act, and the headers let a page load nothing from another host.
"""

import asyncio
import re
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runner.language.tokens import SHARED_VARIABLE
from runner.web import roles
from runner.web.access import Access, TooManyAttempts
from runner.web.problems import explain, is_for_programs, refusal
from runner.web.rendering import is_for_readers
from runner.web.signing_in import address_of, form

MOST_BYTES = 1_000_000
"""Limit: The body of a request to the daemon may be up to {:size}, and must arrive within {_BODY_SECONDS:time}.
Otherwise the answer is HTTP 413 or 408.
"""
_BODY_SECONDS = 30
_OPEN_FILES = ("/static/style.css",)
_FEED = re.compile(r"/schedules/([^/]+)/feed\.atom")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class RequestFilter:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            body = self._turn_away(request) or await _read(request)
        except ClientDisconnect:
            return None
        except TooManyAttempts as error:
            body = explain(request, error)
        if isinstance(body, Response):
            return await body(scope, receive, send_with_headers)
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        if is_for_programs(request):  # `curl -d` calls its JSON a form
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self.app(scope, replay, send_with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        path = request.scope["path"]
        needed = roles.role_needed(request.app.routes, request.method, path)
        request.state.caller, request.state.trusted = None, False
        # These check a secret or a signature of their own, which opens nothing else. A sign-in means nothing to them.
        if needed in (roles.OPEN, None) and path.startswith("/hooks/"):
            return None
        if needed in (roles.OPEN, None) and is_for_readers(request):
            return _refuse_elsewhere(request, by_cookie=False)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        bearer = scheme.lower() == "bearer"  # a proxy in front may use another scheme for itself
        caller = None if bearer else self.access.caller_in(request.cookies.get(self.access.cookie, ""))
        try:
            if bearer:
                caller = self.access.holder_of(given.encode("latin-1"), address_of(request))
        except TooManyAttempts:
            if path != "/healthz":  # or a stranger's guesses could get the daemon restarted
                raise
        request.state.caller, request.state.trusted = caller, bool(caller)
        feed, key = _FEED.fullmatch(path), request.query_params.get("key")
        keyed = feed and key and not caller and self.access.opens_feed(feed[1], key, address_of(request))
        if not (caller or keyed or needed == roles.OPEN or path in _OPEN_FILES):
            if not is_for_programs(request):
                return form(request, 401, back_to=path if request.method == "GET" else "/")
            hint = f"Send `Authorization: Bearer` and {SHARED_VARIABLE}, or the file `token` in the state folder."
            return refusal(request, 401, "The token is missing or wrong.", hint, {"www-authenticate": "Bearer"})
        if caller and needed and needed != roles.OPEN and not caller.may(needed):
            hint = "Only the shared token may do it." if needed == roles.UNLISTED else f"It needs the role `{needed}`."
            return refusal(request, 403, f"The role `{caller.role}` of {caller.name} does not allow this.", hint)
        return _refuse_elsewhere(request, by_cookie=bool(caller) and not bearer and path != "/sign-in")


def _refuse_elsewhere(request: Request, *, by_cookie: bool) -> Response | None:
    if request.method not in ("GET", "HEAD") and _from_elsewhere(request, by_cookie=by_cookie):
        return refusal(request, 403, "A request from another site cannot act.", "Use the button on its own page.")
    return None


def _from_elsewhere(request: Request, *, by_cookie: bool) -> bool:
    """A browser says where a request comes from, and no page can change that. Only a program may say nothing."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    if origin := request.headers.get("origin"):
        try:
            return urlsplit(origin).netloc != request.headers.get("host")
        except ValueError:
            return True
    return by_cookie


async def _read(request: Request) -> bytes | Response:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            chunks = request.stream()
            while max(declared, len(body)) <= MOST_BYTES:
                if (chunk := await anext(chunks, None)) is None:
                    return bytes(body)
                body += chunk
    except TimeoutError:
        return refusal(request, 408, f"The body did not arrive within {_BODY_SECONDS} seconds.")
    return refusal(request, 413, f"The body is over {MOST_BYTES:,} bytes.", "Send a shorter one.")
