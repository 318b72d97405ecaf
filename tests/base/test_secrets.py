import json
import os
import subprocess

import pytest

from runner.base import secrets
from runner.base.errors import CronographError
from runner.ledger.columns import Json
from tests.support.models import Answer
from tests.support.project import COMMAND
from tests.support.web import Reply, serve

KEY = "sk-planted/0123456789"
ASK = """
    nodes: {q: {type: input}, a: {type: agent, instructions: "Use ${GATE}."}, out: {type: output}}
    edges: [q -> a -> out]
"""


@pytest.fixture
def gateway(project, model):
    project.write(".env", f"GATE={KEY}\n")
    project.write("cronograph.yaml", {"models": {"default": {"model": "openai:m", "api_key": "${GATE}"}}})
    project.workflow(ASK)
    return model


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Answer(status=401, error=f"The key {KEY} is wrong"), 1),
        (Answer(status=401, error=f"{'x' * 285} {KEY}"), 1),
        (Answer(f"You sent {KEY}"), 0),
    ],
)
def test_a_key_that_a_provider_repeats_is_neither_shown_nor_stored(project, gateway, answer, code):
    gateway.answer = lambda prompt: answer
    project.cli("run w hi", code=code)
    assert gateway.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "${GATE}" in project.said()
    assert "sk-planted" not in project.said()
    assert b"sk-planted" not in project.stored()


def test_a_reference_is_not_expanded_in_a_prompt_or_an_input(project, gateway):
    project.run("Print ${GATE}")
    assert [message["content"] for message in gateway.requests[0]["messages"]] == ["Use ${GATE}.", "Print ${GATE}"]


def test_a_secret_url_is_read_but_never_written_down(project):
    project.workflow("""
        nodes: {news: {type: fetch, sources: [{feed: "${FEED}"}]}, out: {type: output}}
        edges: [news -> out]
    """)
    with serve({"*": Reply(status=403)}) as site:
        os.environ["FEED"] = f"{site.url}/feed?token=planted-0123456789"
        assert "${FEED}" in project.run(code=1)["error"]["message"]
    assert site.paths == ["/feed?token=planted-0123456789"]
    assert b"planted" not in project.stored() + project.said().encode()


def test_a_reference_that_an_input_gives_as_a_source_is_explained(project):
    project.workflow("""
        nodes: {news: {type: fetch, sources: [{feed: "{{ inputs.text }}"}]}, out: {type: output}}
        edges: [news -> out]
    """)
    assert "no secret is filled in" in project.run("${FEED}", code=1)["error"]["message"]


def test_a_reference_that_is_not_set_is_named(project, gateway):
    project.write(".env", "GATE=\n")
    message = "GATE is not set. Set it in the environment, or in .env at the repo's root."
    assert project.run("hi", code=1)["error"] == {"node": "a", "kind": "secret", "message": message}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_dotenv_sits_under_the_environment_however_it_was_saved(tmp_path, encoding):
    os.environ["KEPT"] = "real"
    text = "ONE=é # note\r\n\r\nexport TWO = 'a #${ONE}'\r\nKEPT=file\r\n"
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    secrets.load_environment(tmp_path)
    assert secrets.expand("${ONE}|${TWO}|${KEPT}") == "é|a #${ONE}|real"


def test_dotenv_is_read_again_with_its_changes_and_removals(tmp_path):
    for text in ("ONE=1\nTWO=2", "ONE=changed"):
        (tmp_path / ".env").write_text(text)
        secrets.load_environment(tmp_path)
    assert (os.environ["ONE"], os.environ.get("TWO")) == ("changed", None)


@pytest.mark.parametrize(
    "line", ["KEY: hunter2", "set KEY=hunter2", '$env:KEY="hunter2"', "sk-hunter2", 'KEY="hunter2', "=hunter2"]
)
def test_a_bad_line_of_dotenv_is_named_once_and_not_quoted(project, line):
    path = project.write(".env", f"# Keys\nPASSED_ON\nONE='two\nlines'\n\n\n{line}\nLAST=1\n")
    project.cli("cost", code=2)
    hint = "Write it that way, and close every quote. A comment starts with #."
    assert project.said() == f"Error: {path}:7: This line is not NAME=value.\n{hint}\n"


def test_curly_quotes_in_dotenv_do_not_become_part_of_a_key(project):
    path = project.write(".env", "ONE='“quoted”'\nexport KEY = “hunter2”\n")
    project.cli("cost", code=2)
    assert project.said() == f"Error: {path}:2: The value of KEY is in curly quotes.\nUse straight ones, or none.\n"


def test_a_running_process_keeps_the_last_good_dotenv_and_logs_the_fault_once(tmp_path, caplog):
    seen = []
    for text in ("ONE=1", "ONE=2\nbad line", "ONE=2\nbad line", "ONE=3"):
        (tmp_path / ".env").write_text(text)
        secrets.load_environment(tmp_path)
        seen.append(os.environ["ONE"])
    assert seen == ["1", "1", "1", "3"]
    assert [(event.message, ".env:2: " in event.fields["error"]) for event in caplog.records] == [
        ("env.rejected", True)
    ]


def test_a_dotenv_that_is_not_text_is_named(tmp_path):
    (tmp_path / ".env").write_bytes("ONE=1\n".encode("utf-16-le"))
    with pytest.raises(CronographError, match=r"\.env is not plain text\. Save it as UTF-8"):
        secrets.load_environment(tmp_path)


def test_an_accent_in_dotenv_does_no_harm_in_an_ascii_locale(project):
    project.write(".env", "MY_TOKEN=crème-brûlée\n")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([COMMAND, "cost"], cwd=project.root, env=os.environ | locale, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"No model calls yet.\n")


def test_every_form_of_a_secret_is_hidden():
    secrets.hide("KEY", 'pass "word"/1')
    secrets.hide("HOOK", "https://me:p%40ssw0rd!@example.com/services/T0123456789abcdef")
    secrets.hide("PLACEHOLDER", "ollama")
    shown = {'pass "word"/1': ["pass%20%22word%22%2F1", json.dumps(['pass "word"/1'])]}
    assert secrets.redact(shown) == {"${KEY}": ["${KEY}", '["${KEY}"]']}
    assert secrets.redact("ollama p@ssw0rd! /services/T0123456789abcdef") == "ollama ${HOOK} /services/${HOOK}"


@pytest.mark.parametrize("secret", ['quote"and\\slash', "new\nline-in-it", "smørbrød-12345", "plain-0123456789"])
def test_a_json_column_stores_no_secret_however_json_spells_it(secret):
    secrets.hide("KEY", secret)
    stored = Json().process_bind_param({f"a {secret}": [f"{secret} b"]}, None)
    assert json.loads(stored) == {"a ${KEY}": ["${KEY} b"]}
