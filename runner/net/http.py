"""The one HTTP client. A URL or a header may hold a secret, so nothing here repeats more of them than the host.

The headers and a password in the URL go only to the scheme, host and port that were asked for, and not to a redirect
elsewhere.
"""

import base64
import functools
import logging
import os
import re
import socket
import ssl
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TypeAlias

from runner.core.deadline import Deadline
from runner.core.errors import ErrorKind, RunError
from runner.core.times import now, spell_duration
from runner.net.hosts import host_allowed, is_public, turn_at

if TYPE_CHECKING:
    import httpx2

MAX_BYTES = 20_000_000
"""Limit: A source fails if a reply is larger than {:size} once it is unpacked."""
MAX_REDIRECTS = 10
"""Limit: A request follows up to {} redirects."""
TIMEOUT_SECONDS = 20.0
"""Limit: A request may take {:time} in all, and {_CONNECT_SECONDS:time} to connect. An `http` node has the same time,
unless it sets a `timeout`.
"""
_CONNECT_SECONDS = 5.0
_ADDRESSES_TRIED = 4
_MAX_REFUSAL_BYTES = 100_000


class HttpError(RunError):
    """The message is a lower-case clause, such as "HTTP 404", for the caller to build a sentence on."""

    def __init__(
        self,
        message: str,
        *,
        kind: ErrorKind = "source",
        status: int | None = None,
        unreachable: bool = False,
        transient: bool = False,
        retry_after: float = 0,
    ) -> None:
        super().__init__(kind, message, transient=transient, retry_after=retry_after)
        self.status = status
        self.unreachable = unreachable
        self.reply: Response | None = None


@dataclass(frozen=True)
class Response:
    status: int
    url: str = field(repr=False)
    """Where the redirects ended, without a user name or password."""
    headers: Mapping[str, str] = field(repr=False)
    """Names are in lower case."""
    body: bytes = field(repr=False)
    charset: str | None


_Reply: TypeAlias = "Response | tuple[int, httpx2.URL]"
"""A redirect gives its status and its target."""
Trace = Callable[[str, dict[str, Any]], None]


def request(
    method: str,
    url: str,
    *,
    deadline: Deadline,
    allowed_hosts: Sequence[str] | None,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    timeout: float = TIMEOUT_SECONDS,
    max_bytes: int = MAX_BYTES,
    public_only: bool = False,
    private_hosts: Sequence[str] = (),
    on_success: Callable[[], None] = lambda: None,
    read_refusals: bool = False,
) -> Response:
    """A 2xx or 304 reply, else an HttpError, or the deadline's own error. Nothing is retried.

    `timeout` covers the whole exchange, redirects included, from when the host's turn comes. `public_only` is for a URL
    from outside the repo: every hop must have only public addresses, unless its host fits a glob in `private_hosts`.
    `on_success` is called once the status is known to be good, before the body is read. With `read_refusals`, the error
    for a 4xx status has the `reply`, if that is small and whole.
    """
    target, own_headers = _prepare(url, headers or {})
    home, limit = _origin(target), None
    for _ in range(MAX_REDIRECTS + 1):
        _check(target, allowed_hosts)
        try:
            with turn_at(target.netloc.decode(), limit or deadline), closing_connections() as trace:
                limit = limit or deadline.within(timeout, "The request")
                sent = own_headers if _origin(target) == home else {}
                exchange = functools.partial(
                    _exchange, method, target, sent, body, max_bytes, trace, on_success, read_refusals
                )
                if public_only and not host_allowed(target.raw_host.decode(), private_hosts):
                    reply = _at_any(limit.call(functools.partial(_public_addresses, target)), exchange, limit)
                else:
                    reply = limit.call(exchange)
        except RunError as error:
            deadline.check()
            if error.kind == "timeout":
                late = f"the host did not finish answering in {spell_duration(timeout)}"
                raise HttpError(late, kind="timeout", transient=True) from None
            raise
        if isinstance(reply, Response):
            return reply
        status, target = reply
        # Any other redirect would drop the body and still report success, or hand the body to another host.
        if method != "GET" and (status not in (307, 308) or _origin(target) != home):
            raise HttpError(f"HTTP {status}: the address has moved", status=status)
    raise HttpError(f"it redirects more than {MAX_REDIRECTS} times")


def _prepare(url: str, headers: Mapping[str, str]) -> tuple["httpx2.URL", dict[str, str]]:
    """The URL without its credentials, which become a header so that they stay with their origin."""
    import httpx2

    own = {name.lower(): value.strip() for name, value in headers.items()}
    try:
        target = httpx2.URL(url.strip())
        if target.userinfo:
            pair = base64.b64encode(f"{target.username}:{target.password}".encode()).decode()
            own.setdefault("authorization", f"Basic {pair}")
        return target.copy_with(userinfo=b""), own
    except (httpx2.InvalidURL, UnicodeError):
        raise HttpError("the URL is not valid") from None


def _origin(url: "httpx2.URL") -> tuple[str, bytes]:
    return url.scheme, url.netloc


def _check(url: "httpx2.URL", allowed_hosts: Sequence[str] | None) -> None:
    if url.scheme not in ("http", "https"):
        raise HttpError("only http and https addresses can be read")
    host = url.raw_host.decode()
    if not host or (url.port or 0) > 65535:
        raise HttpError("the URL is not valid")
    if not host_allowed(host, allowed_hosts):
        raise HttpError(f"policy.hosts does not allow {host}", kind="policy")


def _public_addresses(url: "httpx2.URL") -> list[str]:
    """The resolver reads every spelling of an address, so what it gives is judged and the name is not."""
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise HttpError("the host could not be reached", unreachable=True, transient=True) from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(map(is_public, addresses)):
        raise HttpError(f"{url.raw_host.decode()} is not a public address", kind="policy")
    # The families take turns, since a machine may have no route for one of them.
    families = [[address for address in addresses if (":" in address) == six] for six in (False, True)]
    return sorted(addresses, key=lambda address: families[":" in address].index(address))[:_ADDRESSES_TRIED]


def _at_any(addresses: list[str], exchange: Callable[[str], _Reply], limit: Deadline) -> _Reply:
    for address in addresses[:-1]:
        try:
            return limit.call(functools.partial(exchange, address))
        except HttpError as error:
            if not error.unreachable:
                raise
    return limit.call(functools.partial(exchange, addresses[-1]))


@contextmanager
def closing_connections() -> Iterator[Trace]:
    """Ends the connections on leaving, so that a host that trickles cannot keep a thread past the deadline."""
    connections: list[socket.socket] = []
    left = False

    def close_all() -> None:
        while connections:
            with suppress(IndexError, OSError), connections.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            connection = details["return_value"].get_extra_info("socket").dup()  # TLS detaches the original
            # A model may think for minutes, and a router forgets a connection that is silent for so long.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            if hasattr(socket, "TCP_KEEPIDLE"):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 60)
            connections.append(connection)
            if left:
                close_all()

    try:
        yield trace
    finally:
        left = True
        close_all()


def _exchange(
    method: str,
    url: "httpx2.URL",
    headers: Mapping[str, str],
    body: bytes | None,
    max_bytes: int,
    trace: Trace,
    on_success: Callable[[], None],
    read_refusals: bool,
    address: str | None = None,
) -> _Reply:
    """One request. With an `address`, neither we nor a proxy look the name up again, but TLS still checks it."""
    import httpx2

    sent = {"host": url.netloc.decode(), "user-agent": _user_agent(), "accept-encoding": "gzip", **headers}
    try:
        with (
            _client(_route(url) if address else {}) as client,
            client.stream(
                method,
                url.copy_with(host=address) if address else url,
                headers={name.encode(): value.encode() for name, value in sent.items()},
                content=body,
                extensions={"trace": trace, "sni_hostname": url.raw_host.decode() if address else None},
            ) as reply,
        ):
            status = reply.status_code
            if reply.has_redirect_location:
                if not reply.next_request:
                    raise httpx2.InvalidURL("location")
                moved = url.join(reply.headers["location"]) if address else reply.next_request.url
                return status, moved.copy_with(userinfo=b"")
            if not reply.is_success and status != 304:
                wait = seconds_to_wait(reply.headers.get("retry-after", ""))
                refusal = HttpError(f"HTTP {status}", status=status, transient=is_transient(status), retry_after=wait)
                if read_refusals and reply.is_client_error:
                    with suppress(HttpError, httpx2.HTTPError):  # the status is the fault, whatever follows it
                        refusal.reply = _response(reply, url, _MAX_REFUSAL_BYTES)
                raise refusal
            on_success()
            return _response(reply, url, max_bytes)
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise _in_plain_words(error) from None


def _response(reply: "httpx2.Response", url: "httpx2.URL", max_bytes: int) -> Response:
    return Response(reply.status_code, str(url), dict(reply.headers), _read(reply, max_bytes), reply.charset_encoding)


def _route(url: "httpx2.URL") -> dict[str, Any]:
    """The proxy for the host's name. Left to itself, httpx2 would match NO_PROXY against the address."""
    from urllib.request import getproxies, proxy_bypass

    proxies = {} if proxy_bypass(url.netloc.decode()) else getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return {"trust_env": False, "proxy": proxy and (proxy if "://" in proxy else f"http://{proxy}")}


def _client(route: dict[str, Any]) -> "httpx2.Client":
    import httpx2

    for library in ("httpx2", "httpcore2"):
        logging.getLogger(library).setLevel(logging.CRITICAL + 1)  # they log whole URLs
    try:
        return httpx2.Client(verify=certificates(), timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS), **route)
    except (ImportError, ValueError, httpx2.InvalidURL):
        raise HttpError("the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used") from None
    except OSError:
        raise HttpError("the certificates in SSL_CERT_FILE cannot be read") from None


_certificates_lock = threading.Lock()


def certificates() -> ssl.SSLContext:
    # Loading takes tens of milliseconds, and sources start together.
    with _certificates_lock:
        return _load_certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@functools.cache
def _load_certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """Left to itself, httpx2 would take the system's, and a small container may have none."""
    import certifi

    if folder and not file:
        return ssl.create_default_context(capath=folder)
    return ssl.create_default_context(cafile=file or certifi.where())


@functools.cache
def _user_agent() -> str:
    return f"Cronograph/{version('cronograph')}"


def _read(reply: "httpx2.Response", max_bytes: int) -> bytes:
    """Unpacked here, since httpx2 does not know `x-gzip`, and refuses the stray bytes that some servers add."""
    encoding = reply.headers.get("content-encoding", "").lower()
    if encoding in ("br", "zstd"):
        raise HttpError(f"the reply is packed with {encoding}, which was not asked for")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in ("gzip", "x-gzip", "deflate") else None
    body = bytearray()
    for chunk in reply.iter_raw():
        try:
            body += unpacker.decompress(chunk, max_bytes + 1 - len(body)) if unpacker else chunk
        except zlib.error:
            raise HttpError("the reply could not be unpacked") from None
        if max(len(body), reply.num_bytes_downloaded) > max_bytes:
            raise HttpError(f"the reply is larger than {max_bytes / 1e6:g} MB")
    if unpacker and reply.num_bytes_downloaded and not unpacker.eof:
        raise HttpError("the connection broke", transient=True)
    return bytes(body)


def is_transient(status: int) -> bool:
    """Whether the same request may succeed later."""
    return status in (408, 429) or status >= 500


def seconds_to_wait(header: str) -> float:
    if number := re.fullmatch(r"([0-9]+)(\.[0-9]+)?", header):  # some model providers give a fraction
        return float(number[1][:9] + (number[2] or ""))
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now()).total_seconds())


def _in_plain_words(error: Exception) -> HttpError:
    """The library's own messages quote URLs and headers."""
    import httpx2

    if isinstance(error, httpx2.ConnectError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
        return HttpError("the host's certificate is not trusted")
    if isinstance(error, httpx2.ConnectError) and "[SSL" in str(error):
        return HttpError("no secure connection could be made", transient=True)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return HttpError("the host could not be reached", unreachable=True, transient=True)
    if isinstance(error, httpx2.LocalProtocolError):
        return HttpError("a header holds a character that HTTP does not allow")
    if isinstance(error, httpx2.InvalidURL | UnicodeError) or "location header" in str(error):
        return HttpError("the URL, or one that it redirects to, is not valid")
    return HttpError("the connection broke", transient=True)
