import base64
import json

import pytest
import standardwebhooks

from runner.core.errors import RunError
from runner.kinds.target import TARGET, Undelivered
from runner.targets.webhook import run as webhook
from tests.support.web import Reply, redirect, refusing_url, serve

PAYLOAD = {"id": "run-1", "answer": "Blåbær 🫐", "cost_usd": None}
KEY = bytes(range(200, 232))


def test_posts_the_payload_with_its_key_and_headers(outbox, monkeypatch):
    monkeypatch.setenv("TOKEN", "abc")
    with serve({"/hook": "ok"}) as site:
        headers = {"Authorization": "Bearer ${TOKEN}", "Idempotency-Key": "fixed"}
        outbox.send({"webhook": f"{site.url}/hook", "headers": headers}, payload=PAYLOAD)
    (request,) = site.requests
    assert (request.method, json.loads(request.body)) == ("POST", PAYLOAD)
    names = ("content-type", "authorization", "idempotency-key", "webhook-signature")
    assert [request.headers.get(name) for name in names] == ["application/json", "Bearer abc", "run-1", None]


@pytest.mark.parametrize(
    ("secret", "key"),
    [
        (f"whsec_{base64.b64encode(KEY).decode()}", KEY),
        (f"whsec_{base64.b64encode(KEY).decode().rstrip('=')}", KEY),
        ("any other words", b"any other words"),
    ],
)
def test_the_standards_own_library_verifies_the_signature(outbox, monkeypatch, secret, key):
    monkeypatch.setenv("KEY", secret)
    with serve({"/": "ok"}) as site:
        outbox.send({"webhook": site.url, "secret": "${KEY}"}, payload=PAYLOAD, key="run.1")
    (request,) = site.requests
    assert request.headers["webhook-id"] == "run_1"
    assert standardwebhooks.Webhook(key).verify(request.body, request.headers) == PAYLOAD
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(key).verify(request.body + b" ", request.headers)


@pytest.mark.parametrize(
    ("reply", "reason", "permanent", "wait"),
    [
        (Reply(status=429, headers={"Retry-After": "120"}), "HTTP 429", False, 120),
        (Reply(status=503, headers={"Retry-After": "7"}), "HTTP 503", False, 7),
        (Reply(status=408), "HTTP 408", False, 0),
        (Reply(status=410), "HTTP 410", True, 0),
        (Reply(status=304), "HTTP 304", True, 0),
        (redirect("/login"), "HTTP 302: the address has moved", True, 0),
        (Reply(status=None), "the connection broke", False, 0),
    ],
)
def test_a_refusal_says_whether_and_how_long_to_wait(outbox, reply, reason, permanent, wait):
    with serve({"/hook": reply, "/login": "ok"}) as site:
        assert outbox.fail({"webhook": f"{site.url}/hook"}) == (f"The webhook failed: {reason}.", permanent, wait)


def test_a_host_that_is_down_is_tried_again(outbox):
    with refusing_url() as url:
        assert outbox.fail({"webhook": url}) == ("The webhook failed: the host could not be reached.", False, 0)


def test_a_reply_that_never_ends_is_given_up(outbox, monkeypatch):
    monkeypatch.setattr(webhook, "SEND_SECONDS", 1)
    with serve({"/": lambda request: Reply(site.trickle())}) as site:
        assert outbox.fail({"webhook": site.url}) == ("The webhook timed out after 1s.", False, 0)


@pytest.mark.parametrize(
    ("fields", "value", "message"),
    [
        ({"webhook": "${VALUE}"}, "example.com/hook", "The webhook's URL is not valid."),
        ({"webhook": "${VALUE}"}, "https://example.com:port/", "The webhook's URL is not valid."),
        ({"headers": {"X-A": "${VALUE}"}}, "a\nb", "The header 'x-a' holds a character that HTTP does not allow."),
        ({"secret": "${VALUE}"}, "whsec_!", "The webhook's secret starts with whsec_, but what follows is not Base64."),
    ],
)
def test_check_finds_an_unusable_target_and_sends_nothing(monkeypatch, fields, value, message):
    with serve() as site:
        TARGET.convert({"webhook": site.url}).check()
        target = TARGET.convert({"webhook": site.url, **fields})
        with pytest.raises(RunError, match="VALUE is not set"):
            target.check()
        monkeypatch.setenv("VALUE", value)
        with pytest.raises(Undelivered) as raised:
            target.check()
    assert (raised.value.message, raised.value.permanent, site.requests) == (message, True, [])
