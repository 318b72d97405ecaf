import subprocess
import sys
from datetime import UTC, datetime

import pytest

from runner.content.articles import MAX_BYTES, MAX_ELEMENTS, MAX_TEXT, Article, extract
from runner.core.errors import RunError
from tests.sources.shapes import STORY, article, page


def read(body, charset=None):
    return extract(body.encode() if isinstance(body, str) else body, "https://example.com/ferry", charset)


def test_only_the_main_text_is_kept():
    head = '<title>Winter ferry</title><meta property="article:published_time" content="2025-01-04T07:30:00+01:00">'
    around = '<nav><a href="/">Home</a></nav><form><input type="password">Sign in</form><script>track()</script>'
    assert read(page(f"{around}{article()}<footer>Since 1999</footer>", head)) == Article(
        "Winter ferry", STORY, datetime(2025, 1, 4, 6, 30, tzinfo=UTC)
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (page("<p>All systems go.</p>"), "All systems go."),
        ("<p>All systems go.</p>", "All systems go."),
        (f"<!-- {'licence ' * 20} --><body><p>All systems go.</p></body>", "All systems go."),
        ('<?xml version="1.0" encoding="UTF-8"?>\n' + page("<p>Blå.</p>"), "Blå."),
        ("Warning: no cache\n" + page(article()), STORY),
        (page(article("Please log in again after the upgrade.")), "Please log in again after the upgrade."),
        ("Use <html> and Vec<T>.\r\n\r\nThen \x1bstop.\n", "Use <html> and Vec<T>.\n\nThen stop."),
        ("[Docs](/docs) come first.", "[Docs](/docs) come first."),
        ("x" * (MAX_TEXT + 1), "x" * (MAX_TEXT - 1) + "…"),
    ],
    ids=lambda value: value[:20],
)
def test_short_untidy_and_plain_pages_are_read(body, text):
    assert read(body).text == text


@pytest.mark.parametrize(
    ("head", "encoding", "charset"),
    [
        ('<meta charset="koi8-r">', "koi8-r", None),
        ("", "cp1251", "windows-1251"),
        ("", "utf-16", None),
        ("", "utf-8", None),
        ('<meta charset="koi8-r">', "utf-8", "utf-8"),
    ],
)
def test_encodings(head, encoding, charset):
    assert read(page("<p>Паром ходит</p>", head).encode(encoding), charset).text == "Паром ходит"


def test_an_article_about_challenges_is_not_one():
    text = f"Sites ask you to verify you are human.\n{STORY}\n{STORY.upper()}\n{STORY.lower()}"
    assert read(page(article(text))).text == text


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (page("<div></div>", "<title>Just a moment...</title>"), "it is a challenge page that keeps programs out"),
        (page("<h1>Verify you are human</h1>"), "it is a challenge page that keeps programs out"),
        ("<html><body><form>Please sign in</form></body></html>", "it is a login page"),
        (page('<h1>Anmelden</h1><form><input type="Password"></form>'), "it is a login page"),
        (page("<p>You need to enable JavaScript.</p>"), "the page shows its text only with JavaScript"),
        (page('<div id="app"></div><script>start()</script>'), "the page has no main text"),
        (" \n", "it is empty"),
        (b"%PDF-1.7\n", "it is a PDF, not a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "it is not a web page or plain text"),
        ('{"items": []}', "it is JSON, not a web page"),
        ('<?xml version="1.0"?><rss><channel/></rss>', "it is a feed or other XML, not a web page"),
        ("x" * (MAX_BYTES + 1), "the page is larger than 5 MB"),
        (page("<p>x</p>" * MAX_ELEMENTS), "the page has more than 30,000 elements"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_an_article_is_named(body, reason):
    with pytest.raises(RunError) as raised:
        read(body)
    assert raised.value.message == reason


def test_the_library_loads_late_and_writes_nothing():
    program = (
        "import logging, sys; from runner.content.articles import extract; logging.basicConfig(level=0)\n"
        "assert 'trafilatura' not in sys.modules\n"
        "try: extract(b'<html><body></body></html>', 'https://example.com/?key=1', None)\n"
        "except Exception as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("the page has no main text\n", "")
