"""A password in a URL arrives whole, or the URL is refused."""

import string
from urllib.parse import quote

import pytest

from runner.core.env_file import read_env_file
from runner.kinds.target import TARGET, Undelivered
from tests.support import mail

FORMS = {
    "before the host": "mailto://bot:{password}@127.0.0.1:{port}?smtp=127.0.0.1&from=a@example.com&to=b@example.com",
    "last option": "mailto://127.0.0.1:{port}?from=a@example.com&to=b@example.com&user=bot&pass={password}",
    "first option": "mailto://127.0.0.1:{port}?password={password}&user=bot&from=a@example.com&to=b@example.com",
}
EVERY_FORM = pytest.mark.parametrize("form", FORMS)
AWKWARD = [
    *(f"oak{mark}tree" for mark in string.punctuation + " "),
    *("oak&", ";oak", "oak&to", "oak&x=1", "oak@@", "::oak", "/oak", "oak/#x", "12?x", "p@ss/word", "p@ss?x=1"),
    *("a&b@c", "50%off%21", "oak%ff", "[oak]", "oak.#Tr%x;}9$elm"),
]


@pytest.fixture
def deliver(outbox, smtp, monkeypatch):
    """Whether the server took the password, or else the URL was refused with the fix."""

    def attempt(form, written, expected):
        monkeypatch.setattr(mail, "PASSWORD", expected)
        url = FORMS[form].format(password=written, port=smtp.port)
        try:
            TARGET.convert({"notify": url}).check()
        except Undelivered as error:
            assert ("ercent-encode" in error.hint, error.permanent, "oak" in str(error)) == (True, True, False), written
            return False
        outbox.send(url)
        return True

    return attempt


@EVERY_FORM
def test_punctuation_goes_whole_or_is_refused(deliver, form):
    taken = {password for password in AWKWARD if deliver(form, password, password)}
    assert {f"oak{mark}tree" for mark in "!$%*+,-.:=_~ "} <= taken


@EVERY_FORM
def test_an_encoded_password_is_decoded_once(deliver, form):
    password = f" %41{string.punctuation} "
    assert deliver(form, quote(password, safe=""), password)


@EVERY_FORM
def test_a_variable_that_is_the_whole_password_needs_no_encoding(deliver, form, monkeypatch):
    for value, expected in [(string.punctuation, string.punctuation), ("p%40ss", "p@ss")]:
        monkeypatch.setenv("MAIL_PASS", value)
        assert deliver(form, "${MAIL_PASS}", expected)


def test_options_may_follow_a_password(outbox, smtp):
    for after in (";to=b@example.com", "&+X-Team=news", "&Name=Brief"):
        outbox.send(f"mailto://127.0.0.1:{smtp.port}?from=a@example.com&user=bot&pass={mail.PASSWORD}{after}")
    outbox.send(f"mailto://bot:{mail.PASSWORD}@127.0.0.1:{smtp.port}/c@example.com?from=a@example.com")
    assert [one.recipients[0][0] for one in smtp.mails] == ["b", "a", "a", "c"]


@pytest.mark.parametrize(
    "url",
    [
        "mailto://bot:oak@relay/c@example.com?from=a@example.com",
        "mailtos://example.com?pass=oak@x?y&user=bot&to=b@example.com",
    ],
)
def test_a_url_that_only_looks_unclear_is_taken(url):
    assert TARGET.convert({"notify": url}).check() is None


def test_a_comment_may_follow_a_url_and_quotes_keep_a_hash(tmp_path):
    lines = ["A=mailto://ann:oak@host #ops@example.com", "B=mailto://host?pass=oak # ours", "C='x://host?pass=oak #1'"]
    (tmp_path / ".env").write_text("\n".join(lines))
    values = read_env_file(tmp_path / ".env").values()
    assert list(values) == ["mailto://ann:oak@host", "mailto://host?pass=oak", "x://host?pass=oak #1"]


def test_a_password_that_smtp_cannot_carry_is_refused(outbox, smtp):
    assert outbox.fail(smtp.url(password="bl%C3%A5")) == ("The mail password has a character outside ASCII.", True, 0)


@pytest.mark.parametrize(
    "url",
    [
        "ntfy://ann:oak:tree@127.0.0.1/topic",
        "json://127.0.0.1?user=ann&pass=oak;tree",
        "mailtos://ann:p@s/s@example.com",
    ],
)
def test_other_forms_and_services_are_refused_too(url):
    with pytest.raises(Undelivered, match="Percent-encode"):
        TARGET.convert({"notify": url}).check()


@pytest.mark.parametrize(
    "line",
    [
        "URL=mailto://127.0.0.1:1?from=a@example.com&user=ann&pass=oak;tree",
        "URL=mailto://127.0.0.1:1?from=a@example.com&user=ann&pass=oak #tree",
        "URL=mailto://ann:oak #tree@127.0.0.1:1?from=a@example.com",
    ],
)
def test_doctor_names_the_fix(project, line):
    project.workflow("{nodes: {q: {type: input}, out: {type: output, text: Hi}}, edges: [q -> out]}")
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1d", "deliver": [{"notify": "${URL}"}]})
    project.write(".env", line)
    project.cli("doctor", code=2 if "#" in line else 1)
    said = project.said()
    assert ("single quotes" if "#" in line else "Percent-encode") in said
    assert "oak" not in said
