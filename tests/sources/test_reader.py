import socket
import threading

import pytest

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.records.reading import Reading
from tests.support.web import Reply

FEED = "<rss><channel><item><title>Ferry</title></item></channel></rss>"


def test_sources_are_read_at_once_and_returned_in_order(site, read_all):
    all_there = threading.Barrier(5, timeout=20)

    def meet(request):
        all_there.wait()
        return FEED

    site.routes["*"] = meet
    readings = read_all([{"name": name, "feed": f"{site.url}/{name}"} for name in "abcde"])
    assert [reading.items[0]["source"] for reading in readings] == list("abcde")


def test_a_slow_source_does_not_cost_the_others(site, read_all):
    site.routes |= {"/slow": lambda request: Reply(site.trickle()), "/quick": FEED}
    sources = [{"feed": f"{site.url}/slow"}, {"feed": f"{site.url}/quick"}, {"runs": None}]
    slow, quick, stuck = read_all(
        sources, deadline=Deadline().within(2, "It"), past_runs=lambda *asked: site.closing.wait() and []
    )
    assert slow == stuck == Reading(error="it was not read before the time ran out")
    assert [item["title"] for item in quick.items] == ["Ferry"]


def test_cancellation_raises(site, read):
    deadline = Deadline()
    site.routes["/"] = lambda request: deadline.cancelled.set() or Reply(site.trickle())
    with pytest.raises(RunError, match="cancelled"):
        read({"feed": site.url}, deadline=deadline)


@pytest.mark.parametrize(
    ("replies", "error", "requests"),
    [
        ([Reply(status=503), FEED], None, 2),
        ([Reply(status=None), FEED], None, 2),
        ([Reply(status=503)], "HTTP 503", 2),
        ([Reply(status=404), FEED], "HTTP 404", 1),
        ([Reply(status=429, headers={"Retry-After": "60"}), FEED], "HTTP 429", 1),
    ],
)
def test_a_passing_failure_is_tried_once_more(site, read, replies, error, requests):
    site.routes["/"] = list(replies)
    assert (read({"feed": site.url}).error, len(site.requests)) == (error, requests)


def test_with_no_network_a_host_is_tried_once(site, read, monkeypatch):
    asked = []

    def no_network(host, *rest):
        asked.append(host)
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", no_network)
    assert (read({"feed": site.url}), asked) == (Reading(error="the host could not be reached"), ["127.0.0.1"])


def test_headers_are_sent_and_the_policy_applies(site, read):
    site.routes["/"] = FEED
    source = {"feed": site.url, "headers": {"Accept": "text/xml"}}
    assert read(source, allowed_hosts=["*.example.com"]) == Reading(error="policy.hosts does not allow 127.0.0.1")
    assert read(source).error is None
    assert [request.headers["accept"] for request in site.requests] == ["text/xml"]


def test_an_unexpected_failure_is_an_error_without_its_message(read):
    def broken(*asked):
        raise KeyError("secret")

    assert read({"runs": None}, past_runs=broken) == Reading(error="reading it failed unexpectedly (KeyError)")
