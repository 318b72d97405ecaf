"""Builds the app, and serves it from a thread of its own."""

import asyncio
import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import anyio.to_thread
import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from uvicorn.protocols.http.h11_impl import H11Protocol

from runner.core.errors import CronographError
from runner.web import api, feedback, feedback_links, forms, hooks, messages, monitoring, pages, signing_in
from runner.web.access import Access, find_token
from runner.web.callers import NamedTokens
from runner.web.problems import explain
from runner.web.request_filter import RequestFilter
from runner.web.site import Backend

# Runs share this process, so clients get only a few of its files, threads and database connections.
MOST_CONNECTIONS = 200
"""Limit: The daemon keeps {} connections open. It closes the oldest to make room for a new one."""
_THREADS = 4
_GRACE_SECONDS = 1


def create_app(backend: Backend) -> FastAPI:
    app = FastAPI(
        title="Cronograph",
        version=version("cronograph"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both load scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        # An address may hold a feed's key, so none goes to a collector that the environment names.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    access = Access(find_token(backend.state), NamedTokens(backend.state.root, backend.live))
    app.state.backend, app.state.access = backend, access
    for routes in (api, feedback, feedback_links, forms, hooks, messages, monitoring, pages, signing_in):
        app.include_router(routes.router)
    app.include_router(feedback.api_router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (CronographError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, explain)
    app.add_middleware(RequestFilter, access=app.state.access)
    return app


@contextlib.contextmanager
def serving(backend: Backend, host: str, port: int) -> Iterator[str]:
    """Gives the base URL. Port 0 takes any free one."""
    with _bind(host, port) as listener:
        config = uvicorn.Config(
            create_app(backend),
            http=_Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=MOST_CONNECTIONS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        config.load()
        server, url = uvicorn.Server(config), _url(host, listener.getsockname())
        thread = threading.Thread(target=lambda: asyncio.run(_serve(server, listener)), name="web", daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join(_GRACE_SECONDS + 1)


def _bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
        # Its connections inherit this. Without it, a reply's body may wait 40 ms for its head to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "The host is not known"
        raise CronographError(f"Cannot listen on {host}:{port}. {reason}.", "Give --listen another address.") from None


def _url(host: str, bound: tuple[str, int]) -> str:
    name = socket.gethostname() if bound[0] in ("0.0.0.0", "::") else host.strip("[]")
    return f"http://[{name}]:{bound[1]}" if ":" in name else f"http://{name}:{bound[1]}"


async def _serve(server: uvicorn.Server, listener: socket.socket) -> None:
    anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS  # each event loop has its own
    await server.serve([listener])


class _Connection(H11Protocol):
    """Uvicorn waits for ever for a request that never ends. Here the oldest connection makes room for a new one."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.opened = time.monotonic()
        super().connection_made(transport)
        others = [one for one in self.connections if isinstance(one, _Connection) and not one.transport.is_closing()]
        if len(others) > MOST_CONNECTIONS:
            min(others, key=lambda one: one.opened).transport.abort()
