"""Apprise's real plugins, pointed at a server on loopback."""

import json
import logging

import pytest
import requests
from apprise import NotifyBase
from apprise.plugins.custom_json import NotifyJSON
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.sendgrid import NotifySendGrid
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

from runner.core.errors import RunError
from runner.kinds.target import TARGET, Undelivered
from runner.targets.notify import run as notify
from tests.support.web import Reply, redirect, serve

TOKEN = "SecretSecretSecretSecret"
SLACK, SLACK_BOT = f"slack://T1/B1/{TOKEN}", f"slack://xoxb-1-{TOKEN}"
DISCORD, TELEGRAM = f"discord://1234/{TOKEN}", f"tgram://1234:{TOKEN}/42"
CHATS = pytest.mark.parametrize("url", [SLACK, DISCORD, TELEGRAM], ids=["slack", "discord", "telegram"])
BRIEF = """\
## News

1. [A & B](https://example.com/a?b=1&c=(2)) is **very *new***
   - `x < y` and ~~old~~
2. https://example.com/@ann

> Said

```py
if a:
    b()
```

| Name | Cost |
|---|---|
| a | 1 |
"""
LONG = "\n\n".join(f"Paragraph {number} {'word ' * 180}end." for number in range(12))


@pytest.fixture
def site(monkeypatch):
    with serve({"*": "ok"}) as server:
        for name in ("webhook_url", "webhook_gov_url", "workflow_url", "workflow_trigger_url"):
            monkeypatch.setattr(NotifySlack, name, f"{server.url}/slack")
        monkeypatch.setattr(NotifySlack, "api_url", f"{server.url}/{{}}")
        for plugin in (NotifyDiscord, NotifyTelegram, NotifySendGrid):
            monkeypatch.setattr(plugin, "notify_url", f"{server.url}/bot")
        monkeypatch.setattr(NotifyBase, "throttle", lambda *args, **options: None)
        server.json = f"{server.url.replace('http', 'json')}/{TOKEN}"
        yield server


def sent(site):
    return [json.loads(request.body) for request in site.requests]


def texts(site):
    return [
        body["attachments"][0]["blocks"][0]["text"]["text"]
        if body.get("attachments")
        else body.get("content") or body.get("text") or body["message"]
        for body in sent(site)
    ]


def test_slack_gets_mrkdwn(outbox, site):
    outbox.send(SLACK, BRIEF)
    assert sent(site)[0]["attachments"][0]["blocks"][0]["text"] == {
        "type": "mrkdwn",
        "text": "*Brief*\n\n*News*\n\n1. <https://example.com/a?b=1&amp;c=(2)|A &amp; B> is *very _new_*\n"
        "   • `x &lt; y` and ~old~\n2. <https://example.com/@ann>\n\n> Said\n\n```\nif a:\n    b()\n\n"
        "Name  Cost\n----  ----\na     1\n```",
    }


@pytest.mark.parametrize("options", ["", "?thread=5", "?format=markdown"])
def test_discord_gets_its_markdown(outbox, site, options):
    outbox.send(DISCORD + options, BRIEF)
    content = (
        "# Brief\n\n## News\n\n1. [A & B](<https://example.com/a?b=1&c=%282%29>) is **very *new***\n"
        "   - `x < y` and ~~old~~\n2. <https://example.com/@ann>\n\n> Said\n\n```\nif a:\n    b()\n\n"
        "Name  Cost\n----  ----\na     1\n```"
    )
    assert sent(site) == [{"content": content, "tts": False, "wait": True}]


def test_telegram_gets_its_html(outbox, site):
    outbox.send(f"{TELEGRAM}?format=markdown", BRIEF)
    assert [(body["parse_mode"], body["text"]) for body in sent(site)] == [
        (
            "HTML",
            '<b>Brief</b>\n\n<b>News</b>\n\n1. <a href="https://example.com/a?b=1&amp;c=(2)">A &amp; B</a> is '
            "<b>very <i>new</i></b>\n   • <code>x &lt; y</code> and <s>old</s>\n"
            '2. <a href="https://example.com/@ann">https://example.com/@\u200bann</a>\n\n│ Said\n\n'
            "<pre>if a:\n    b()\n\nName  Cost\n----  ----\na     1</pre>",
        )
    ]


@pytest.mark.parametrize("url", [SLACK, f"{SLACK}?mode=trigger", DISCORD, f"{DISCORD}?thread=5", TELEGRAM, None])
def test_no_text_mentions_anybody(outbox, site, url):
    calls = "@everyone a@here.com <!channel> &lt;!here&gt; <@U1> <@&12> &#64;user <#C1> <at id=all>"
    text = f"{calls}\n\n`{calls}`\n\n```\n{calls}\n```\n\n[{calls}](https://e.example/@everyone) ann@example.com"
    outbox.send(url or site.json, text, title=calls)
    (body,) = sent(site)
    whole = json.dumps(body, ensure_ascii=False)
    live = ("@everyone", "@here", "<!", "@U1", "@&", "@user", "<#", "<at", "allow_mentions")
    assert [call for call in live if call in whole] == []
    assert (whole.count("@\u200beveryone"), whole.count("ann@example.com")) == (5, 1)


def test_a_ping_in_the_url_is_kept_and_counted(outbox, site):
    outbox.send(f"{DISCORD}?ping=@here", "x" * 2000, title="")
    assert texts(site) == ["x" * 1991 + "\n👉 @here", "x" * 9 + "\n👉 @here"]


@pytest.mark.parametrize(("url", "limit"), [(SLACK, 3000), (DISCORD, 2000), (TELEGRAM, 4096)])
def test_a_part_is_filled_to_the_limit_in_utf16_units(outbox, site, url, limit):
    outbox.send(url, "🫐" * (limit // 2 + 1), title="")
    assert texts(site) == ["🫐" * (limit // 2), "🫐"]


def test_telegram_gets_at_most_100_entities_a_part(outbox, site):
    outbox.send(TELEGRAM, "**a** b " * 150, title="")
    assert [text.count("<b>") for text in texts(site)] == [100, 50]


@CHATS
def test_a_retry_sends_only_the_missing_parts(outbox, site, url):
    site.routes["*"] = ["ok", Reply(status=503), "ok"]
    assert (outbox.fail(url, LONG, title="")[1:], outbox.counts) == ((False, 0), [1])
    outbox.send(url, LONG, title="")
    first, refused, *rest = texts(site)
    assert (refused, "\n\n".join([first, *rest])) == (rest[0], LONG)


@pytest.mark.parametrize(
    ("url", "field", "expected"),
    [(f"{TELEGRAM}/43", "chat_id", [42, 43, 43]), (f"{SLACK}/a/b", "channel", ["#a", "#b", "#b"])],
)
def test_a_retry_skips_the_chats_that_have_it(outbox, site, url, field, expected):
    site.routes["*"] = ["ok", Reply(status=500), "ok"]
    outbox.fail(url)
    outbox.send(url)
    assert [body[field] for body in sent(site)] == expected


@pytest.mark.parametrize(
    ("url", "reply", "expected"),
    [
        (SLACK, Reply("", 429, {"Retry-After": "90"}), ("Slack failed: HTTP 429 (Too Many Requests)", False, 90)),
        (SLACK, Reply("channel_is_archived", 410), ("Slack failed: HTTP 410 (channel_is_archived)", True, 0)),
        (
            SLACK_BOT,
            Reply('{"ok": false, "error": "not_in_channel"}'),
            ("Slack failed: it answered not_in_channel", True, 0),
        ),
        (DISCORD, Reply('{"retry_after": 64.5}', 429), ("Discord failed: HTTP 429 (Too Many Requests)", False, 64.5)),
        (DISCORD, Reply(f"No hook {TOKEN}", 404), ("Discord failed: HTTP 404 (Not Found)", True, 0)),
        (DISCORD, redirect("/elsewhere"), ("Discord failed: HTTP 302 (Found)", True, 0)),
        (DISCORD, Reply(status=None), ("Discord failed: the connection broke", False, 0)),
        (
            TELEGRAM,
            Reply('{"description": "Too Many Requests: retry after 35", "parameters": {"retry_after": 35}}', 429),
            ("Telegram failed: HTTP 429 (Too Many Requests)", False, 35),
        ),
        (
            TELEGRAM,
            Reply('{"description": "Bad Request: chat not found"}', 400),
            ("Telegram failed: HTTP 400 (Bad Request: chat not found)", True, 0),
        ),
        (None, Reply("", 503, {"Retry-After": "8"}), ("JSON failed: HTTP 503 (Service Unavailable)", False, 8)),
    ],
)
def test_a_refusal_is_explained_and_nothing_is_logged(outbox, site, caplog, capfd, url, reply, expected):
    caplog.set_level(logging.DEBUG)
    site.routes["*"] = reply
    assert outbox.fail(url or site.json) == (f"Sending to {expected[0]}.", *expected[1:])
    logged = {record.name.partition(".")[0] for record in caplog.records} - {"markdown_it", "charset_normalizer"}
    assert (len(site.requests), logged, TOKEN in caplog.text, capfd.readouterr()) == (1, set(), False, ("", ""))


def test_another_thread_s_requests_and_a_message_under_way_do_not_touch_each_other(outbox, site):
    def meanwhile(request):
        statuses.extend(requests.get(f"{site.url}/busy", timeout=30).status_code for _ in range(2))
        return Reply(status=503)

    statuses, site.routes = [], {"*": meanwhile, "/busy": Reply(status=429)}
    assert outbox.fail(site.json) == ("Sending to JSON failed: HTTP 503 (Service Unavailable).", False, 0)
    assert (statuses, requests.get(f"{site.url}/busy", timeout=30).status_code) == ([429, 429], 429)


def test_a_reply_that_never_ends_is_given_up(outbox, site, monkeypatch):
    monkeypatch.setattr(notify, "SEND_SECONDS", 1)
    site.routes["*"] = lambda request: Reply(site.trickle())
    assert outbox.fail(DISCORD) == ("Sending to Discord timed out after 1s.", False, 0)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("text", "Hi! a (https://e.example/) *b* 1 < 2\nc"),
        ("markdown", "Hi\\! [a](https://e.example/) \\*b\\* 1 \\< 2\n**c**"),
        ("html", 'Hi! <a href="https://e.example/">a</a> *b* 1 &lt; 2<br>\n<b>c</b>'),
    ],
)
def test_another_service_gets_the_format_of_its_plugin(outbox, site, form, message):
    outbox.send(f"{site.json}?format={form}", "Hi! [a](https://e.example/) \\*b\\* 1 < 2\n**c**")
    assert [(body["title"], body["message"]) for body in sent(site)] == [("Brief", message)]


@pytest.mark.parametrize(
    ("declared", "options", "expected"),
    [
        ({}, "", [("T (1/2)", "One two.\n\nThree."), ("T (2/2)", "Four five.")]),
        ({}, "?overflow=truncate", [("T", "One two.\n\nThree.")]),
        ({"title_maxlen": 0}, "", [("", "T\n\nOne two.\n\nThree."), ("", "Four five.")]),
        ({"body_max_line_count": 1}, "", [("T (1/2)", "One two. Three."), ("T (2/2)", "Four five.")]),
    ],
)
def test_another_service_gets_the_length_of_its_plugin(outbox, site, monkeypatch, declared, options, expected):
    for name, value in {"body_maxlen": 20, **declared}.items():
        monkeypatch.setattr(NotifyJSON, name, value)
    outbox.send(site.json + options, "One two.\n\nThree.\n\nFour five.", title="T")
    assert [(body["title"], body["message"]) for body in sent(site)] == expected


def test_a_mail_service_gets_the_whole_page(outbox, site):
    outbox.send(f"sendgrid://{TOKEN}:brief@example.com", "*Hello*")
    (body,) = sent(site)
    assert (body["subject"], body["content"][0]["type"]) == ("Brief", "text/html")
    assert "<h1>Brief</h1>\n<p><em>Hello</em></p>" in body["content"][0]["value"]


def test_a_flood_is_refused_before_any_of_it_is_sent(outbox, site):
    failure = outbox.fail(DISCORD, f"{'x' * 1500}\n\n" * 101)
    assert (failure, site.requests) == (("The message would take more than 100 parts on this service.", True, 0), [])


def test_a_huge_text_is_refused_unread(outbox, site):
    failure = outbox.fail(site.json, "[" * 500_001)
    assert (failure, site.requests) == (("The message is longer than 500,000 characters.", True, 0), [])


def test_an_empty_answer_sends_the_title(outbox, site):
    outbox.send(site.json, "")
    assert texts(site) == ["Brief"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        (f"nothing://{TOKEN}", "The URL is not one that Apprise can use."),
        (f"slack://{TOKEN}", "The URL is not one that Apprise can use."),
        (f"json://[{TOKEN}", "The URL is not one that Apprise can use."),
        (TOKEN, "The URL is not one that Apprise can use."),
        ("mailto://127.0.0.1?from=a@example.com&to=nobody", "The E-Mail URL has an invalid recipient or option."),
    ],
)
def test_check_finds_an_unusable_url(monkeypatch, caplog, url, message):
    target = TARGET.convert({"notify": "${URL}"})
    with pytest.raises(RunError, match="URL is not set"):
        target.check()
    monkeypatch.setenv("URL", url)
    with pytest.raises(Undelivered) as raised:
        target.check()
    assert (raised.value.message, raised.value.permanent, caplog.text) == (message, True, "")


@CHATS
def test_check_sends_nothing(site, url):
    TARGET.convert({"notify": url}).check()
    assert site.requests == []
