"""Every request here goes to a server of the test's own, and no made-up name reaches a real resolver."""

import os
import select
import socket
import socketserver
import threading
from contextlib import contextmanager

import pytest

from runner.core.deadline import Deadline
from runner.net import http
from tests.support.tls import certified
from tests.support.web import Site, redirect, serve


def get(url, **options):
    return http.request("GET", url, deadline=Deadline(), allowed_hosts=None, public_only=True, **options)


def refusal(url, **options):
    with pytest.raises(http.HttpError) as caught:
        get(url, **options)
    return str(caught.value)


@pytest.fixture
def site():
    with serve({"/": "inside"}) as site:
        yield site


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Names under .test, and localhost, are 127.0.0.1. Lists those that were looked up."""
    asked, resolve = [], socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        name = os.fsdecode(host)
        if name.endswith((".test", "localhost")):
            asked.append(name)
            name = "127.0.0.1"
        return resolve(name, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return asked


@pytest.fixture
def loopback_is_public(monkeypatch):
    monkeypatch.setattr(http, "is_public", lambda address: address == "127.0.0.1")


@pytest.mark.parametrize("proxied", [False, True])
@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "inner.test", "2130706433", "127.1", "0x7f.1", "[::ffff:127.0.0.1]"]
)
def test_no_spelling_of_loopback_is_connected_to(site, host, proxied):
    if proxied:
        os.environ["HTTP_PROXY"] = site.url
    assert refusal(f"http://{host}:{site.server_port}/") == f"{host.strip('[]')} is not a public address"
    assert site.requests == []


def test_a_redirect_is_checked_too(site):
    site.routes["/out"] = redirect(site.url)
    url = f"http://wiki.test:{site.server_port}/out"
    assert refusal(url, private_hosts=["*.test"]) == "127.0.0.1 is not a public address"
    assert site.paths == ["/out"]
    assert get(url, private_hosts=["*"]).body == b"inside"


@pytest.mark.usefixtures("loopback_is_public")
def test_one_private_address_among_public_ones_refuses_the_name(site, monkeypatch):
    found = [(0, 0, 0, "", (address, 0)) for address in ("127.0.0.1", "::ffff:127.0.0.1")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: found)
    assert refusal(f"http://news.test:{site.server_port}/") == "news.test is not a public address"


@pytest.mark.usefixtures("loopback_is_public")
def test_a_name_is_looked_up_once_a_hop_and_stays_in_the_request(site, lookups):
    site.routes["/old"] = redirect("/")
    host = f"news.test:{site.server_port}"
    assert get(f"http://{host}/old").url == f"http://{host}/"
    assert (lookups, [request.headers["host"] for request in site.requests]) == (["news.test"] * 2, [host] * 2)


@pytest.mark.usefixtures("loopback_is_public")
def test_a_proxy_is_given_the_address_and_is_chosen_by_the_name(site):
    with serve({"*": "proxied"}) as proxy:
        os.environ.update(HTTP_PROXY=proxy.url, NO_PROXY="direct.test")
        bodies = [get(f"http://{name}.test:{site.server_port}/").body for name in ("news", "direct")]
    assert (bodies, proxy.paths) == ([b"proxied", b"inside"], [f"{site.url}/"])


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.mark.usefixtures("loopback_is_public")
@pytest.mark.parametrize("proxied", [False, True])
def test_the_certificate_must_be_the_names(tmp_path, proxied):
    context = certified(tmp_path, "DNS:news.test")
    os.environ["SSL_CERT_FILE"] = str(tmp_path / "cert")
    site, tunnels = Site({"/": "secure"}), []
    site.socket = context.wrap_socket(site.socket, server_side=True)

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            tunnels.append(self.request.recv(4096).split()[1].decode())
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(site.server_address) as onward:
                other = {self.request: onward, onward: self.request}
                while data := (ready := select.select(other, [], [])[0][0]).recv(4096):
                    other[ready].sendall(data)

    with running(site), running(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel)) as proxy:
        if proxied:
            os.environ["HTTPS_PROXY"] = f"127.0.0.1:{proxy.server_address[1]}"
        assert get(f"https://news.test:{site.server_port}/").body == b"secure"
        assert refusal(f"https://other.test:{site.server_port}/") == "the host's certificate is not trusted"
    assert tunnels == [f"127.0.0.1:{site.server_port}"] * 2 * proxied
