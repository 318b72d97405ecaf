"""Lets whoever gives up on a call close its connection, so that the provider can stop writing and billing."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from runner.net.http import Trace

if TYPE_CHECKING:
    import httpx2

call_trace: ContextVar[Trace | None] = ContextVar("call_trace", default=None)
"""Set in the thread that makes a call, from `http.closing_connections`."""
_capturing: ContextVar[bool] = ContextVar("capturing", default=False)


class Captured(BaseException):
    """Not an Exception, which the providers' clients would take for a lost connection."""

    def __init__(self, request: "httpx2.Request") -> None:
        super().__init__()
        self.request = request


@contextlib.contextmanager
def capturing() -> Iterator[None]:
    """A request that this thread makes is not sent, but raised as `Captured`."""
    token = _capturing.set(True)
    try:
        yield
    finally:
        _capturing.reset(token)


def http_client(*, headers: dict[str, str | None], proxy: str | None, trust_env: bool) -> "httpx2.Client":
    """`headers` replace those that the provider's client sets. None takes one out."""
    import httpx2

    limits = httpx2.Limits(max_connections=None)
    return httpx2.Client(
        limits=limits,
        event_hooks={"request": [request_hook(headers)]},
        follow_redirects=True,
        proxy=proxy,
        trust_env=trust_env,
    )


def unused_async_client() -> "httpx2.AsyncClient":
    """It can send nothing, as no call is async. A provider's own would load the certificates again."""
    import httpx2

    return httpx2.AsyncClient(transport=httpx2.AsyncBaseTransport(), trust_env=False)


def request_hook(headers: dict[str, str | None]) -> Callable[[Any], None]:
    """Also for a client that a provider's package makes itself."""

    def follow(request: Any) -> None:
        if _capturing.get():
            raise Captured(request)
        for name, value in headers.items():
            request.headers.pop(name, None)
            if value:
                request.headers[name] = value
        request.extensions["trace"] = call_trace.get()
        request.headers["connection"] = "close"  # a call learns of its socket as that connects, so none is shared

    return follow
