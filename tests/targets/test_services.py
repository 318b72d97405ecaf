"""The markup of the services that differ from what their Apprise plugins declare."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from apprise import NotifyBase

from tests.support.web import serve

KEY = "abcdefghijklmnopqrstuvwxyz012345"
MATTERMOST, ROCKET_CHAT = f"mmost://127.0.0.1/{KEY}", f"rocket://{KEY}/{KEY}@127.0.0.1"
ZULIP, GOOGLE_CHAT = f"zulip://brief@team/{KEY}/news", f"gchat://space/{KEY}/{KEY}"
TEAMS, MATRIX = f"workflows://127.0.0.1/{KEY}/{KEY}", "matrix://ann:secret@127.0.0.1/!room:here"
NTFY, NEXTCLOUD_TALK = "ntfy://127.0.0.1/news?mode=private", "nctalk://ann:secret@127.0.0.1/room"
BRIEF = """\
## [News](https://e.example/n)

1. [A & B](https://e.example/a?b=1&c=(2)) is **very** *new*
2. `x < y`, ~~old~~ and https://e.example/

\\[PDF\\] 2 \\* 3 | 4
Next

> Said

```
a
b
```
"""
A = "https://e.example/a?b=1&c=%282%29"
GAP = "\u200b"


@pytest.fixture
def texts(monkeypatch):
    """Gives the text of each message. Whatever host a plugin asks for, it gets a server on loopback."""
    session = {"access_token": "a", "user_id": "@ann:here", "room_id": "!room:here", "event_id": "e"}
    adapter = requests.adapters.HTTPAdapter
    send = adapter.send
    with serve({"*": json.dumps(session)}) as site:

        def to_loopback(self, request, **options):
            request.url, request.method = site.url + urlsplit(request.url).path, "POST"
            return send(self, request, **options)

        monkeypatch.setattr(adapter, "send", to_loopback)
        monkeypatch.setattr(NotifyBase, "throttle", lambda *args, **options: None)
        yield lambda: [text for request in site.requests if (text := text_of(request.body.decode()))]


def text_of(body):
    if not body.startswith("{"):
        return parse_qs(body).get("content", [""])[0]
    sent = json.loads(body)
    if "attachments" in sent:
        return "\n\n".join(block["text"] for block in sent["attachments"][0]["content"]["body"])
    return sent.get("text") or sent.get("message") or sent.get("formatted_body") or sent.get("body")


EXPECTED = {
    MATTERMOST: f"# Brief\n\n## [News](https://e.example/n)\n\n1. [A & B]({A}) is **very** *new*\n"
    "2. `x < y`, ~~old~~ and [https://e.example/](https://e.example/)\n\n\\[PDF\\] 2 \\* 3 \\| 4\nNext\n\n"
    "> Said\n\n```\na\nb\n```",
    ZULIP: f"## [News](https://e.example/n)\n\n1. [A & B]({A}) is **very** *new*\n"
    "2. `x < y`, ~~old~~ and [https://e.example/](https://e.example/)\n\n&#91;PDF&#93; 2 &#42; 3 | 4\nNext\n\n"
    "> Said\n\n```\na\nb\n```",
    ROCKET_CHAT: f"*Brief*\n\n*[News](https://e.example/n)*\n\n1. [A & B]({A}) is *very* _new_\n"
    f"2. `x < y`, ~old~ and [https://e.example/](https://e.example/)\n\n[PDF]{GAP} 2 * 3 | 4\nNext\n\n"
    "> Said\n\n```\na\nb\n```",
    GOOGLE_CHAT: "*Brief*\n\n*<https://e.example/n|News>*\n\n1. <https://e.example/a?b=1&c=(2)|A & B> is *very* _new_\n"
    "2. `x < y`, ~old~ and <https://e.example/>\n\n[PDF] 2 * 3 | 4\nNext\n\n│ Said\n\n```\na\nb\n```",
    TEAMS: f"Brief\n\n**[News](https://e.example/n)**\n\n1. [A & B]({A}) is **very** _new_\n"
    "2. x \\< y, old and [https://e.example/](https://e.example/)\n\n\\[PDF\\] 2 \\* 3 \\| 4\n\nNext\n\n"
    "│ Said\n\na\n\nb",
}


@pytest.mark.parametrize("url", EXPECTED, ids=lambda url: url.partition(":")[0])
def test_each_gets_the_markup_that_it_renders(outbox, texts, url):
    outbox.send(url, BRIEF)
    assert texts() == [EXPECTED[url]]


@pytest.mark.parametrize("options", ["", "?format=html", "?format=text"])
def test_mattermost_gets_only_the_escapes_that_it_reads(outbox, texts, options):
    outbox.send(MATTERMOST + options, r"x < 5 \<b> \&copy; C:\dir \\\* AT&T", title="")
    assert texts() == [rf"x <{GAP} 5 <{GAP}b> &{GAP}copy; C:\dir \\\* AT&T"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [("", "a | b (https://e.example/)"), ("?format=markdown", '<a href="https://e.example/">a | b</a>')],
)
def test_matrix_gets_text_or_html(outbox, texts, options, expected):
    outbox.send(MATRIX + options, "[a | b](https://e.example/)", title="")
    assert texts() == [expected]


@pytest.mark.parametrize("url", [*EXPECTED, MATRIX, NEXTCLOUD_TALK], ids=lambda url: url.partition(":")[0])
def test_text_makes_no_mention_and_no_link(outbox, texts, url):
    user = "5fb5f7iw8tfrfcwssd1xmx3j7y"
    calls = f"@channel @all @room <!here> <users/all> <at>ann</at> <{user}> [a](x.example) <1.example|b>"
    escaped = "".join(f"\\{letter}" if letter in "<[" else letter for letter in calls)
    outbox.send(url, f"{escaped} @**all**\n\n[{escaped}](https://e.example/)", title=calls)
    live = ["@channel", "@all", "@room", "@*", "<!", "<users", "<at", "](x"]
    live += {MATTERMOST: ["|b>", f"<{user}"], ROCKET_CHAT: ["<1"], GOOGLE_CHAT: ["<1"]}.get(url, [])
    assert [call for call in live if call in texts()[0]] == []


@pytest.mark.parametrize("word", ["word", "blåbær", "åå", "新款"])
def test_ntfy_gets_no_part_that_would_become_an_attachment(outbox, texts, word):
    outbox.send(NTFY, f"{word} " * 2000)
    assert sum(text.count(word) for text in texts()) == 2000
    assert max(len(text.encode()) for text in texts()) < 4096
