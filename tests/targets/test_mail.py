import lxml.html
import pytest

from tests.support.mail import serve_mail
from tests.support.tls import certified
from tests.support.web import refusing_url

BRIEF = "## News\n\n1. [Blåbær 🫐](https://example.com/a?b=1&c=2) are **ripe**, says @ann.\n2. <img src=x> stays text."


def test_mail_arrives_as_text_and_html(outbox, smtp):
    outbox.send(smtp.url(), BRIEF, title="Brief <1> på norsk")
    (mail,) = smtp.mails
    assert [part.get_content_type() for part in mail.message.walk()] == [
        "multipart/alternative",
        "text/plain",
        "text/html",
    ]
    assert [mail.message[name] for name in ("From", "To", "Subject")] == [
        "brief@example.com",
        "team@example.com",
        "Brief <1> på norsk",
    ]
    assert mail.body("plain") == (
        "News\n\n1. Blåbær 🫐 (https://example.com/a?b=1&c=2) are ripe, says @ann.\n2. <img src=x> stays text.\n"
    )
    assert (
        "<h1>Brief &lt;1&gt; på norsk</h1>\n<h2>News</h2>\n<ol>\n"
        '<li><a href="https://example.com/a?b=1&amp;c=2">Blåbær 🫐</a> are <strong>ripe</strong>, says @ann.</li>\n'
        "<li>&lt;img src=x&gt; stays text.</li>\n</ol>\n</div>"
    ) in mail.body("html")
    assert mail.raw.isascii()


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("A\r\nBcc: x@example.com\u2028\0B", "A Bcc: x@example.com B"),
        ("=?utf-8?q?A=0ABcc:_x?=", "= ?utf-8?q?A=0ABcc:_x?="),
        ("å" * 5000, "å" * 199 + "…"),
    ],
)
def test_a_title_cannot_add_a_header(outbox, smtp, title, subject):
    outbox.send(smtp.url(), title=title)
    (mail,) = smtp.mails
    assert (mail.recipients, mail.message["Subject"], mail.message["Bcc"]) == (["team@example.com"], subject, None)


def test_a_repeat_has_the_same_message_id(outbox, smtp):
    for key in ("run-1", "run-1", "run-2"):
        outbox.send(smtp.url(), key=key)
    first, repeat, other = (mail.message.get_all("Message-ID") for mail in smtp.mails)
    assert (len(first), repeat == first, other == first) == (1, True, False)


def test_a_long_brief_is_one_mail(outbox, smtp):
    text = " ".join(["word"] * 20_000)
    outbox.send(smtp.url(), text)
    assert [mail.body("plain") for mail in smtp.mails] == [f"{text}\n"]


def test_the_urls_options_hold(outbox, smtp):
    options = "&cc=c@example.com&bcc=d@example.com&reply=r@example.com&format=text&+X-Team=news"
    outbox.send(smtp.url("a@example.com", "b@example.com", options=options))
    assert [(mail.recipients, mail.message["To"]) for mail in smtp.mails] == [
        (["a@example.com"], "a@example.com"),
        (["b@example.com"], "b@example.com"),
        (["c@example.com"], "a@example.com, b@example.com"),
        (["d@example.com"], "a@example.com, b@example.com"),
    ]
    names = ("Cc", "Bcc", "Reply-To", "X-Team", "Content-Type")
    assert {tuple(mail.message[name] for name in names) for mail in smtp.mails} == {
        ("c@example.com", None, "r@example.com", "news", 'text/plain; charset="utf-8"')
    }


def test_a_retry_skips_those_who_have_it(outbox, smtp):
    url = smtp.url("a@example.com", "b@example.com", "c@example.com")
    smtp.refused = {"b@example.com": "451 Try later"}
    assert outbox.fail(url) == ("Sending to E-Mail failed: the server refused a recipient (SMTP 451).", False, 0)
    smtp.refused = {}
    outbox.send(url)
    assert [mail.recipients for mail in smtp.mails] == [["a@example.com"], ["b@example.com"], ["c@example.com"]]


def test_one_unknown_address_does_not_stop_the_others(outbox, smtp):
    smtp.refused = {"b@example.com": "550 No such user"}
    failure = outbox.fail(smtp.url("a@example.com", "b@example.com", "c@example.com"))
    assert failure == ("Sending to E-Mail failed: the server refused a recipient (SMTP 550).", True, 0)
    assert ([mail.recipients for mail in smtp.mails], outbox.counts) == ([["a@example.com"], ["c@example.com"]], [1])


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"password": "wrong"}, "the server refused the user name or password (SMTP 535)"),
        (
            {"options": "&mode=starttls"},
            "the server does not offer the encryption or the sign-in that the URL asks for",
        ),
    ],
)
def test_a_wrong_setting_is_named(outbox, smtp, given, reason):
    assert (outbox.fail(smtp.url(**given)), smtp.mails) == ((f"Sending to E-Mail failed: {reason}.", True, 0), [])


@pytest.mark.parametrize(("scheme", "options"), [("mailtos", ""), ("mailto", "&mode=starttls")])
def test_starttls_sends_only_to_a_trusted_certificate(outbox, tmp_path, monkeypatch, scheme, options):
    with serve_mail(certified(tmp_path, "IP:127.0.0.1")) as smtp:
        url = smtp.url(options=options).replace("mailto", scheme)
        failure = ("Sending to E-Mail failed: the host's certificate is not trusted.", True, 0)
        assert (outbox.fail(url), smtp.mails) == (failure, [])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        outbox.send(url)
    assert [mail.body("plain") for mail in smtp.mails] == ["Hello.\n"]


def test_mail_that_should_be_encrypted_never_goes_in_the_clear(outbox, smtp):
    outbox.fail(smtp.url(options="&pgp=encrypt"))
    assert smtp.mails == []


def test_a_server_that_is_down_is_tried_again(outbox):
    with refusing_url() as url:
        failure = outbox.fail(f"{url.replace('http', 'mailto')}?from=a@example.com")
    assert failure == ("Sending to E-Mail failed: the host could not be reached.", False, 0)


def test_stories_and_tables_need_no_style_sheet(outbox, smtp):
    outbox.send(smtp.url(), "| a | n |\n|---|--:|\n| x | 10 |\n\n- **Ferry**  \n  It *sails*  \n  *Town*")
    (mail,) = smtp.mails
    page = lxml.html.fromstring(mail.body("html"))
    assert page.xpath("//div[contains(@style, 'overflow-x')]//td[@style]/@align") == ["left", "right"]
    assert page.xpath("//ul[contains(@style, 'list-style: none')]//em[@style]/text()") == ["Town"]
    assert mail.body("plain") == "a   n\n-  --\nx  10\n\n- Ferry\n  It sails\n  Town\n"
