"""What every request passes first: who sent it, from which site, and how large it is."""

import asyncio
import re
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runner.web.access import VARIABLE, Access, TooManyAttempts
from runner.web.problems import explain, is_for_programs, refusal
from runner.web.signing_in import address_of, form

MOST_BYTES = 1_000_000
_BODY_SECONDS = 30
_OPEN = ("/healthz", "/sign-in", "/static/style.css")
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
        if path.startswith("/hooks/"):  # its route checks the schedule's own secret, which opens nothing else
            request.state.name, request.state.trusted = None, False
            return None
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        bearer = scheme.lower() == "bearer"  # a proxy in front may use another scheme for itself
        name = None if bearer else self.access.name_in(request.cookies.get(self.access.cookie, ""))
        request.state.name, request.state.trusted = name, bool(name)
        try:
            if bearer:
                request.state.trusted = self.access.is_token(given.encode("latin-1"), address_of(request))
        except TooManyAttempts:
            if path != "/healthz":  # or a stranger's guesses could get the daemon restarted
                raise
        feed, key = _FEED.fullmatch(path), request.query_params.get("key")
        keyed = feed and key and not request.state.trusted and self.access.opens_feed(feed[1], key, address_of(request))
        if not (request.state.trusted or keyed or path in _OPEN):
            if not is_for_programs(request):
                return form(request, 401, back_to=path if request.method == "GET" else "/")
            hint = f"Send `Authorization: Bearer` and {VARIABLE}, or the file `token` in the state folder."
            return refusal(request, 401, "The token is missing or wrong.", hint, {"www-authenticate": "Bearer"})
        by_cookie = bool(name) and path != "/sign-in"
        if request.method not in ("GET", "HEAD") and _from_elsewhere(request, by_cookie=by_cookie):
            return refusal(request, 403, "A request from another site cannot act.", "Use the dashboard's own pages.")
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
