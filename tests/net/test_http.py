import gzip
import logging
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.net import hosts, http
from tests.support.web import Reply, redirect, refusing_url, serve

GZIP = {"Content-Encoding": "gzip"}


def send(url, method="GET", **options):
    return http.request(method, url, **{"deadline": Deadline(), "allowed_hosts": None, **options})


def failure(url, **options):
    with pytest.raises(RunError) as caught:
        send(url, **options)
    return caught.value


@pytest.fixture
def site():
    with serve() as site:
        yield site


def test_a_reply_is_unpacked_and_the_client_names_itself(site):
    site.routes["/"] = Reply(gzip.compress(b"hello"), headers={"Content-Type": "text/xml; charset=koi8-r", **GZIP})
    reply = send(site.url)
    assert (reply.status, reply.body, reply.charset) == (200, b"hello", "koi8-r")
    assert site.requests[0].headers["user-agent"].startswith("Cronograph/")


def test_not_modified_is_a_reply(site):
    site.routes["/"] = Reply(status=304, headers={"ETag": "v1", **GZIP})
    assert send(site.url).headers["etag"] == "v1"


@pytest.mark.parametrize(
    ("status", "header", "transient", "wait"),
    [(404, "", False, 0), (429, "7", True, 7), (503, "soon", True, 0), (408, "Mon, 01 Jan 2001 00:00:00 GMT", True, 0)],
)
def test_a_status_says_whether_to_try_again(site, status, header, transient, wait):
    site.routes["/"] = Reply(status=status, headers={"Retry-After": header})
    error = failure(site.url)
    assert (str(error), error.status, error.transient, error.retry_after) == (f"HTTP {status}", status, transient, wait)


def test_retry_after_may_be_a_date(site):
    site.routes["/"] = Reply(status=503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert failure(site.url).retry_after > 86400


@pytest.mark.parametrize("first", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_host_that_trickles_is_hung_up_on(site, first):
    site.routes["/"] = Reply(site.trickle(first), status=None)
    error = failure(site.url, timeout=1)
    assert (error.kind, str(error)) == ("timeout", "the host did not finish answering in 1s")
    assert site.hung_up.wait(10)


def test_the_callers_deadline_and_cancellation_keep_their_own_errors(site):
    site.routes["/slow"] = Reply(site.trickle())
    assert str(failure(f"{site.url}/slow", deadline=Deadline().within(0.6, "It"))) == "It timed out after 1s."
    deadline = Deadline()
    site.routes["/"] = lambda request: deadline.cancelled.set() or Reply(site.trickle())
    assert failure(site.url, deadline=deadline).kind == "cancelled"


@pytest.mark.parametrize("packed", [False, True])
def test_an_endless_reply_stops_at_the_cap(site, packed):
    def endless():
        packer, block = zlib.compressobj(wbits=31), bytes(1_000_000)
        while True:
            yield packer.compress(block) + packer.flush(zlib.Z_SYNC_FLUSH) if packed else block

    site.routes["/"] = Reply(endless(), headers=GZIP if packed else {})
    assert str(failure(site.url, max_bytes=2_000_000)) == "the reply is larger than 2 MB"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(b"half", headers={"Content-Length": "8"}), "the connection broke"),
        (Reply(status=None), "the connection broke"),
        (Reply(gzip.compress(b"hello")[:-9], headers=GZIP), "the connection broke"),
        (Reply(b"not gzip", headers=GZIP), "the reply could not be unpacked"),
        (redirect("/"), "it redirects more than 10 times"),
        (redirect("ftp://127.0.0.1/x"), "only http and https addresses can be read"),
        (redirect("http://127.0.0.1:port/"), "the URL, or one that it redirects to, is not valid"),
    ],
)
def test_a_broken_reply_is_an_error(site, reply, message):
    site.routes["/"] = reply
    assert str(failure(site.url)) == message


def test_headers_and_passwords_stay_with_their_origin(site):
    with serve({"/c": "there"}) as other:
        site.routes |= {"/a": redirect(f"{site.url}/b"), "/b": redirect(f"{other.url}/c")}
        reply = send(site.url.replace("//", "//me:pw@") + "/a", headers={"X-Key": "k"})
    sent = [(r.headers.get("x-key"), r.headers.get("authorization")) for r in site.requests + other.requests]
    assert sent == [("k", "Basic bWU6cHc="), ("k", "Basic bWU6cHc="), (None, None)]
    assert (reply.body, reply.url) == (b"there", f"{other.url}/c")


def test_the_policy_holds_at_every_hop(site):
    site.routes["/"] = redirect(f"http://localhost:{site.server_port}/inner")
    error = failure(site.url, allowed_hosts=["127.0.0.*"])
    assert (error.kind, str(error)) == ("policy", "policy.hosts does not allow localhost")
    assert failure(site.url, allowed_hosts=[]).kind == "policy"
    assert site.paths == ["/"]


def test_host_globs():
    names = ["a.example.com", "A.b.Example.com.", "example.com", "badexample.com", "a.example.com.test"]
    assert [name for name in names if hosts.host_allowed(name, ["*.example.com"])] == names[:2]


def test_a_post_follows_only_redirects_that_keep_its_body(site):
    site.routes |= {"/kept": redirect("/hook", 307), "/lost": redirect("/hook"), "/hook": "ok"}
    send(f"{site.url}/kept", "POST", body=b"{}")
    assert str(failure(f"{site.url}/lost", method="POST", body=b"{}")) == "HTTP 302: the address has moved"
    assert [(r.method, r.body) for r in site.requests if r.path == "/hook"] == [("POST", b"{}")]


def test_a_host_gets_only_so_many_requests_at_once(site, monkeypatch):
    monkeypatch.setattr(hosts, "MAX_PER_HOST", 2)
    arrived, release = threading.Semaphore(0), threading.Event()

    def hold(request):
        arrived.release()
        release.wait(20)
        return "done"

    site.routes["/"] = hold
    with ThreadPoolExecutor() as pool:
        held = [pool.submit(send, site.url) for _ in range(2)]
        assert all(arrived.acquire(timeout=20) for _ in held)
        assert failure(site.url, deadline=Deadline().within(0.3, "It")).kind == "timeout"
        assert len(site.requests) == 2
        release.set()
    assert send(site.url).body == b"done"


def test_no_error_or_log_line_repeats_a_secret(site, caplog):
    caplog.set_level(logging.DEBUG)
    with refusing_url() as nobody:
        errors = [
            failure(f"{site.url}/secret?secret"),
            failure(site.url, headers={"X-Key": "secret\nsecret"}),
            failure(f"{nobody}/secret"),
            failure("http://127.0.0.1:secret/"),
            failure("secret"),
        ]
    assert [str(error) for error in errors] == [
        "HTTP 404",
        "a header holds a character that HTTP does not allow",
        "the host could not be reached",
        "the URL is not valid",
        "only http and https addresses can be read",
    ]
    assert "secret" not in caplog.text
