import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from runner import load_workflow
from runner.core.errors import CronographError
from runner.ledger.columns import Json, restored
from runner.ledger.tables import steps
from runner.security import secrets
from tests.support.models import Answer
from tests.support.project import COMMAND, Project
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


@pytest.mark.long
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
    stored = Json().process_bind_param([{f"a {secret}": [f"{secret} b"]}], None)
    assert json.dumps(secret, ensure_ascii=False)[1:-1] not in stored
    assert Json().process_result_value(stored, None) == [{"a ${KEY}": ["${KEY} b"]}]


BLOG, TOKEN = "https://example.com/engineering-announcements", "x7Kq92mZp4Lw81bN"


@pytest.mark.parametrize(
    ("name", "value", "text", "shown"),
    [
        ("DB_PASSWORD", "postgres", "Postgres 19: postgres is at https://a.example/postgres", None),
        ("DB_PASSWORD", "postgres", "postgresql://postgres:postgres@db", "postgresql://postgres:${DB_PASSWORD}@db"),
        ("DB_PASSWORD", "postgres", "user=postgres password=postgres", "user=postgres password=${DB_PASSWORD}"),
        ("DB_PASSWORD", "12345678", "https://a.example/item/12345678", None),
        ("DB", "postgresql://app:postgres@db/postgres", "Why postgres?", None),
        ("FEED", BLOG, f"[engineering-announcements]({BLOG}/ferry) {BLOG}.html", None),
        ("FEED", BLOG, f"Read {BLOG}. Or {BLOG}?page=2", "Read ${FEED}. Or ${FEED}?page=2"),
        ("FEED", f"https://a.example/{TOKEN}/rss", f"https://a.example/{TOKEN}/episode-1.mp3", None),
        ("FEED", f"https://a.example/{TOKEN}/rss", f"GET /{TOKEN}/rss", "GET /${FEED}/rss"),
        ("FEED", f"https://a.example/rss?channel={TOKEN}", f"https://a.example/c/{TOKEN}", None),
        (
            "FEED",
            f"https://a.example/rss?key={TOKEN}",
            f"https://a.example/1?k={TOKEN}",
            "https://a.example/1?k=${FEED}",
        ),
        ("HOST", "news.example.com", "https://news.example.com/ferry", None),
        ("SITE", "https://news.example.com", "https://news.example.com/ferry", None),
        ("GATE", TOKEN, f"https://a.example/{TOKEN}", "https://a.example/${GATE}"),
    ],
)
def test_data_loses_only_what_is_really_secret_and_an_error_loses_it_all(name, value, text, shown):
    secrets.hide(name, value)
    assert secrets.redact(text) == (shown or text)
    assert secrets.redact_error(f"Refused: {value}") == f"Refused: ${{{name}}}"


@pytest.mark.parametrize("word", ["postgres", "postgres-19"])
def test_a_node_that_is_named_like_a_password_can_be_approved(project, either_database, word):
    project.write(".env", f"POSTGRES_PASSWORD={word}\n")
    nodes = {"q": {"type": "input"}, word: {"type": "approval"}, "out": {"type": "output"}, "no": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": [f"q -> {word}", f"{word}.approved -> out", f"{word}.rejected -> no"]})
    waiting = project.run("All about postgres", code=3)
    record = project.cli(f"approve {waiting['id']} --node {word} --json")
    assert (record["answer"], record["decisions"]) == ("All about postgres", {word: ["approved"]})


RESUMES = """
    nodes:
      q: {type: input}
      ask: {type: approval}
      out: {type: output, text: "{{ value | length }} {{ inputs.text | length }} {{ value }}"}
      no: {type: output}
    edges: [q -> ask, ask.approved -> out, ask.rejected -> no]
"""


def test_a_run_goes_on_from_its_state_as_it_was_though_no_secret_is_stored(project, either_database):
    project.write(".env", f"MY_TOKEN={TOKEN}\n")
    project.workflow(RESUMES)
    waiting = project.run(TOKEN, code=3)
    assert waiting["inputs"] == {"text": "${MY_TOKEN}"}
    assert project.cli(f"approve {waiting['id']} --json")["answer"] == "16 16 ${MY_TOKEN}"
    assert TOKEN.encode() not in project.stored()


@pytest.mark.parametrize("forged", ["${MY_TOKEN}", "\ud800MY_TOKEN:0;", "\\ud800MY_TOKEN:0;"])
def test_text_cannot_pass_for_the_mark_of_a_secret(forged):
    os.environ["MY_TOKEN"] = TOKEN
    secrets.hide("MY_TOKEN", TOKEN)
    stored = Json().process_bind_param([forged, TOKEN], None)
    read = restored(steps.c.step).type.process_result_value(stored, None)
    assert read == [forged.replace("\ud800", "\ufffd"), TOKEN]


def test_two_repos_in_one_process_each_use_their_own_variables_and_ledger(tmp_path):
    both_are_running, loaded = threading.Barrier(2, timeout=60), {}

    def feed(request):
        both_are_running.wait()
        return "[]"

    with serve({"/wait": feed, "*": lambda request: json.dumps([request.headers["x-key"][:3]])}) as site:
        for name in ("one", "two"):
            repo = Project(tmp_path / name)
            repo.write(".env", f"FEED_KEY={name}-0123456789\nONLY_{name}=1\nCRONOGRAPH_HOME={repo.home}\n")
            repo.write(
                "workflows/see.py",
                "import os\ndef f(v): return [v[0]['title'], [n for n in os.environ if 'ONLY_' in n]]",
            )
            nodes = {
                "wait": {"type": "fetch", "sources": [{"json": f"{site.url}/wait"}]},
                "news": {"type": "fetch", "sources": [{"json": site.url, "headers": {"X-Key": "${FEED_KEY}"}}]},
                "see": {"type": "python", "call": "see.py:f"},
                "out": {"type": "output"},
            }
            edges = ["wait.empty -> news -> see -> out", "wait -> no"]
            loaded[name] = load_workflow(repo.workflow({"nodes": nodes | {"no": {"type": "output"}}, "edges": edges}))
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda workflow: json.loads(workflow.ask()), loaded.values()))
    assert answers == [["one", ["ONLY_one"]], ["two", ["ONLY_two"]]]
    assert all((tmp_path / name / "state/ledger.db").exists() for name in loaded)


def test_a_referenced_value_is_hidden_without_the_spaces_around_it():
    os.environ["PADDED"] = " s3cr3t-with-padding\n"
    secrets.hide_referenced(["Bearer ${PADDED}", "${NOT_SET}"])
    assert secrets.redact("It is s3cr3t-with-padding.") == "It is ${PADDED}."
