"""Targets as a schedule uses them."""

import json

import pytest
import standardwebhooks

from tests.support.mail import PASSWORD
from tests.support.web import Reply, serve

SECRET = "whsec_" + "c2VjcmV0" * 4


@pytest.fixture
def trigger(project):
    def deliver_to(*targets):
        nodes = {"start": {"type": "input", "text": "A **brief** <b>."}, "end": {"type": "output"}}
        project.workflow({"nodes": nodes, "edges": ["start -> end"]})
        project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "deliver": list(targets)})
        return project.cli("schedules trigger s --json")

    return deliver_to


def test_a_run_is_mailed_and_posted(trigger, smtp, monkeypatch):
    monkeypatch.setenv("MAIL_URL", smtp.url())
    monkeypatch.setenv("HOOK_KEY", SECRET)
    with serve({"/": "ok"}) as site:
        record = trigger(
            {"notify": "${MAIL_URL}", "name": "mail", "title": "From {{ run.schedule }}"},
            {"webhook": site.url, "name": "hook", "secret": "${HOOK_KEY}"},
        )
    assert record["deliveries"] == [
        {"target": name, "status": "sent", "attempts": 1, "detail": ""} for name in ("mail", "hook")
    ]
    assert [(mail.message["Subject"], mail.body("plain")) for mail in smtp.mails] == [("From s", "A brief <b>.\n")]
    (request,) = site.requests
    posted = standardwebhooks.Webhook(SECRET).verify(request.body, request.headers)
    assert (posted["id"], posted["answer"]) == (record["id"], "A **brief** <b>.")


def test_a_refused_message_stays_pending_and_its_url_stays_secret(project, trigger, monkeypatch):
    with serve({"*": Reply(status=503)}) as site:
        monkeypatch.setenv("CHAT_URL", f"{site.url.replace('http', 'json')}/{PASSWORD}")
        record = trigger({"notify": "${CHAT_URL}", "name": "chat"})
    detail = "Sending to JSON failed: HTTP 503 (Service Unavailable)."
    assert record["deliveries"] == [{"target": "chat", "status": "pending", "attempts": 1, "detail": detail}]
    assert [json.loads(request.body)["message"] for request in site.requests] == ["A brief <\u200bb>."]
    assert (PASSWORD in project.said(), PASSWORD.encode() in project.stored()) == (False, False)
