"""Lets whoever gives up on a call close its connection, so that the provider can stop writing and billing."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING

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

    def follow(request: httpx2.Request) -> None:
        if _capturing.get():
            raise Captured(request)
        for name, value in headers.items():
            request.headers.pop(name, None)
            if value:
                request.headers[name] = value
        request.extensions["trace"] = call_trace.get()
        request.headers["connection"] = "close"  # a call learns of its socket as that connects, so none is shared

    limits = httpx2.Limits(max_connections=None)
    return httpx2.Client(
        limits=limits, event_hooks={"request": [follow]}, follow_redirects=True, proxy=proxy, trust_env=trust_env
    )
