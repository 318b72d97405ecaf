"""An HTTP server on loopback.

with serve({"/a.xml": "<rss>...", "/old": redirect("/a.xml")}) as site:
    get(f"{site.url}/old")
    assert site.paths == ["/old", "/a.xml"]
"""

import socket
import threading
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Reply:
    body: str | bytes | Iterable[bytes] = b""
    """Chunks are sent as they come, with no length announced."""
    status: int | None = 200
    """With None the body is all that is sent, so it may hold its own status line, or nothing."""
    headers: dict[str, str] = field(default_factory=dict)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Site(ThreadingHTTPServer):
    """A route is text, bytes, a Reply, a function of the Request, or a list served in turn whose last repeats."""

    request_queue_size = 256

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = dict(routes)
        self.requests = []
        self.hung_up = threading.Event()
        self.closing = threading.Event()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def trickle(self, first=b""):
        """Chunks that never end."""
        yield first
        while not self.closing.wait(0.02):
            yield b"x"

    def reply_to(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path.partition("?")[0], self.routes.get("*", Reply(status=404)))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        reply = route(request) if callable(route) else route
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        reply = self.server.reply_to(Request(self.command, self.path, headers, sent))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(body, bytes)
        try:
            if reply.status:
                self.send_response(reply.status)
                for name, value in (({"Content-Length": str(len(body))} if whole else {}) | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
            for chunk in [body] if whole else body:
                self.wfile.write(chunk)
        except ConnectionError:
            self.server.hung_up.set()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *args):
        pass


@contextmanager
def serve(routes=()):
    """The route "*" takes every other path; without it they are 404."""
    with Site(routes) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


@contextmanager
def refusing_url():
    """A port that is ours, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
