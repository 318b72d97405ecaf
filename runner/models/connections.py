"""Lets whoever gives up on a call close its connection, so that the provider can stop writing and billing."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

from runner.net.http import Trace

if TYPE_CHECKING:
    import httpx2

call_trace: ContextVar[Trace | None] = ContextVar("call_trace", default=None)
"""Set in the thread that makes a call, from `http.closing_connections`."""


def http_client(*, headers: dict[str, str | None], proxy: str | None, trust_env: bool) -> "httpx2.Client":
    """`headers` replace those that the provider's client sets. None takes one out."""
    import httpx2

    def follow(request: httpx2.Request) -> None:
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
