import json
import subprocess
import sys
from pathlib import Path

import pytest

from runner.lint.applying import MOST_PER_RULE
from tests.lint.samples import lines, one_agent, wired, write

ROOT = Path(__file__).parents[2]
PLAIN = one_agent()
FILES = {
    "cronograph.yaml": "# Blåbær 日本語 🫐\ntimezone: Europe/Olso\n",
    "workflows/w.yaml": "description: |\n  To\n  linjer\n" + one_agent(description="…", model="nope"),
    "workflows/w.tests.yaml": "- name: blå\n  expcet: {}\n",
    "schedules/s.yaml": "workflow: w\ncron: 0 7 1 * mon # cronograph: ignore[day-fields]\ninputs: {å: 1}\n",
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no final line break": lambda text: text.rstrip("\n").encode(),
    "a closing marker": lambda text: f"{text}---\n".encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_lints_the_same_however_it_was_saved(project, how):
    write(project, FILES)
    clean = project.cli("lint", code=1)
    assert [rule for _, _, rule in project.findings()] == ["timezone", "inputs", "schema", "unknown-model"]
    write(project, {path: SAVED[how](text) for path, text in FILES.items()})
    assert project.cli("lint", code=1) == clean


def bomb(levels):
    rows = [f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels)]
    return "\n".join(["x-0: &a0 a", *rows])


@pytest.mark.parametrize(
    ("text", "rule", "line", "cause"),
    [
        (PLAIN.replace("  agent", "\tagent"), "syntax", 3, "tab"),
        ("description: “Note: this”\n" + PLAIN, "syntax", 1, "curly quotes"),
        (PLAIN.replace('"agent"', "“agent”"), "schema", 3, "curly quotes"),
        ("model: “local”\n" + PLAIN, "unknown-model", 1, "curly quotes"),
        (PLAIN.replace("input -> agent -> output", "‘input -> agent -> output’"), "syntax", 6, "curly quotes"),
        ("", "syntax", 1, "empty"),
        ("# Nothing yet.\n", "syntax", 1, "empty"),
        (f"{PLAIN}---\n{PLAIN}", "syntax", 7, "several YAML documents"),
        ("description: blå\n".encode("cp1252"), "syntax", 1, "UTF-8"),
        ("description: {{ value }}\n", "syntax", 1, "quotes"),
        ("description: !!python/object/apply:os.getcwd []\n", "syntax", 1, "tag"),
        ('description: "a\u2028b\x85c"\nmodel: nope\n' + PLAIN, "unknown-model", 2, "nope"),
        ('description: "a\u2028b"\ndescription: c\n' + PLAIN, "duplicate-key", 2, "description"),
        ('description: "a\u2029b"\n\tmodel: a\n' + PLAIN, "syntax", 2, "tab"),
        (one_agent({"inputs": {"text": {"$ref": "#/default", "default": 1}}}), "schema", 1, "unusable"),
        (one_agent({"inputs": {"text": {"pattern": "a{99999999999999}"}}}), "schema", 1, "does not compile"),
        ("- a\n- b\n", "schema", 1, "a mapping"),
        ("#" * 1_000_001, "limit", 1, "1 MB"),
        ("x-a: " + "[" * 51 + "]" * 51, "limit", 1, "50 levels"),
        ("x-a: " + "[" * 400_000, "limit", 1, "50 levels"),
        (bomb(30), "limit", 6, "100,000 values"),
        ("x-a: &a [*a]", "limit", 1, "inside itself"),
        (wired("input -> output", **{f"agent{n}": {} for n in range(999)}), "limit", 1, "1,001 nodes"),
        (f"{PLAIN}  - {'a->' * 30_000}a", "limit", 5, "20,000 edges"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_message_names_the_cause(project, text, rule, line, cause):
    project.workflow(text)
    (finding,) = project.cli("lint --json", code=1)
    assert (finding["rule"], finding["line"]) == (rule, line)
    assert cause in f"{finding['message']} {finding['hint']}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("workflows/w.yaml", "workflows/w.yml"),
        ("workflows/w/workflow.yaml", "workflows/w.yaml"),
        ("schedules/w.yaml", "schedules/w.yml"),
    ],
)
def test_two_files_of_one_name(project, first, second):
    text = PLAIN if first.startswith("workflows") else lines(workflow="other", every="1h")
    write(project, {"other": PLAIN, first: text, second: text})
    (finding,) = project.cli("lint --json", code=1)
    assert (finding["path"], finding["rule"]) == (second, "duplicate-key")
    assert finding["message"] == f"{first} has the same name, 'w', so only one of them could be used."


def test_an_empty_settings_file_is_no_mistake(project):
    write(project, {"cronograph.yaml": "", "w": PLAIN})
    assert project.findings() == []


def test_a_flood_of_one_mistake_is_cut_short(project):
    project.workflow(PLAIN + "".join(f"  - input -> nobody{n}\n" for n in range(500)))
    assert len(project.findings()) == MOST_PER_RULE


WATCHED = """
import json, sys
from runner.cli import cronograph
events = []
def watch(event, args):
    if event.startswith(("socket.", "subprocess.", "os.system", "os.exec", "os.posix_spawn", "os.fork")):
        events.append(event)
sys.addaudithook(watch)
codes = [cronograph(["-C", root, "lint", "--format", form], standalone_mode=False)
         for root in sys.argv[1:] for form in ("text", "json", "github", "sarif")]
heavy = [name for name in sys.modules if name.startswith(("lang", "runner.engine", "runner.ledger", "sqlalchemy"))]
print(json.dumps({"codes": codes, "events": events, "heavy": heavy}))
"""


@pytest.mark.long
def test_lint_loads_no_engine_runs_no_code_and_opens_no_socket(project):
    trap = project.root / "ran"
    tools = {
        "code": {"type": "python", "call": "code.py:f"},
        "server": {"type": "mcp", "command": ["touch", str(trap)]},
        "remote": {"type": "mcp", "url": "http://127.0.0.1:9/mcp"},
    }
    top = {"tools": tools, "budget": 1, "model": "anthropic:claude-haiku-4-5"}
    files = {
        "w": one_agent(top, tools=list(tools), prompt="{{ 9 ** 9 ** 9 ** 9 }}"),
        "schema": one_agent({"inputs": {"text": {"$ref": "http://127.0.0.1:9/schema", "default": ""}}}),
        "workflows/code.py": f"open({str(trap)!r}, 'w')\ndef f(): ...",
        "schedules/s.yaml": lines(workflow="w", cron="@daily", timezone="UTC"),
        "cronograph.yaml": lines(policy={"budget": {"run": 1, "month": 100}}),
    }
    write(project, files)
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, project.root, ROOT], capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout.splitlines()[-1]) == {"codes": [1] * 4 + [0] * 4, "events": [], "heavy": []}
    assert project.findings() == [("workflows/schema.yaml", 1, "schema")]
    assert not trap.exists()
