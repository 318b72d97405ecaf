import os
import re
import signal
import subprocess
import sys

import pytest

from tests.support.models import Answer
from tests.support.project import COMMAND, until


@pytest.fixture(autouse=True)
def workflow(project):
    project.workflow("""
        model: openai:gpt-5-mini
        nodes: {q: {type: input}, a: {type: agent}, out: {type: output}}
        edges: [q -> a -> out]
    """)


def test_the_answer_is_alone_on_standard_output(project, model):
    model.answer = lambda prompt: "Hi \x1b[2Jthere"
    assert project.cli("run w Hello") == "Hi \ufffd[2Jthere\n"
    summary = r"\nRun \w{12} succeeded in \d+s: 1 model call, 1,000 tokens in and 500 out, cost \$0\.00125\.\n"
    assert re.fullmatch(summary, project.last.stderr)


def test_a_failure_is_one_message_and_a_summary(project, model):
    model.answer = lambda prompt: Answer(status=401, error="Wrong key.")
    assert project.cli("run w Hello", code=1) == ""
    error, summary = project.last.stderr.splitlines()
    assert error == "Error at a: openai:gpt-5-mini answered HTTP 401: Wrong key. Check the API key."
    assert re.match(r"Run \w{12} failed", summary)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run ww", "There is no workflow 'ww'.\nDid you mean 'w'?"),
        ("run w --model opnai:m", "There is no model provider 'opnai'.\nDid you mean 'openai'?"),
        ("run w --model gpt-5", "A hosted model is written `provider:name`."),
        ("run w --script absent.yaml", "does not exist"),
        ("schedules trigger s", "There is no schedule 's'.\nThere are no schedules."),
        ("rnu w", "No such command 'rnu'"),
    ],
)
def test_wrong_usage_exits_2_and_records_nothing(project, line, words):
    assert project.cli(line, code=2) == ""
    assert words in project.said()
    assert project.runs() == []


def test_a_wrong_script_is_refused_at_its_line(project):
    script = project.write("replies.yaml", "a:\n  - Hi\n  - {txet: Hi}\n")
    project.cli("run w --script", str(script), code=2)
    assert project.said() == f"Error: {script}:3: `a[1]` has no key 'txet'.\nDid you mean 'text'?\n"


def test_a_broken_file_stops_its_own_run_only(project):
    project.workflow("nodes: {q: {type: input}, out: {type: output}}\nedges: [q -> ot]\n", name="broken")
    project.cli("run broken", code=1)
    assert re.search(r"workflows/broken.yaml:2:\d+: .*'ot'.* \[unknown-node\]", project.said())
    assert project.runs() == []
    assert project.run(replies={"a": "Hi"})["answer"] == "Hi"


def test_a_missing_extra_is_named_with_its_install_command(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    message = project.run("Hello", "--model", "local", code=1)["error"]["message"]
    assert "needs the 'local' extra" in message
    assert "pip install" in message


def test_a_run_records_its_commit_and_whether_files_differed(project):
    def pinned():
        record = project.run(replies={"a": "Hi"})
        return record["commit"], record["dirty"]

    del os.environ["CRONOGRAPH_HOME"]
    assert pinned() == (None, False)
    project.git("init", "-q")
    assert pinned() == (None, True)
    commit = project.commit()
    assert pinned() == (commit, False)
    assert ".cronograph" not in project.git("ls-files")
    assert (project.root / ".cronograph").stat().st_mode & 0o777 == 0o700
    project.write("new.md", "Not added yet.")
    assert pinned() == (commit, True)


def test_a_state_folder_that_cannot_be_made_is_named(project):
    project.home.write_text("A file is in the way.")
    project.cli("run w", code=1)
    assert project.said().startswith(f"Error: The state folder {project.home} cannot be used")


def test_the_root_is_found_from_below_and_its_absence_is_explained(project):
    def lint(folder):
        done = subprocess.run([COMMAND, "lint"], cwd=folder, capture_output=True, text=True)
        return done.returncode, done.stderr

    assert lint(project.root / "workflows") == (0, "No problems in 1 workflow and 0 schedules.\n")
    code, said = lint(project.root.parent)
    assert (code, said.startswith("Error: No cronograph.yaml or workflows/ folder was found")) == (2, True)


def test_ctrl_c_cancels_the_run_and_keeps_what_it_spent(project, model):
    project.edit("workflows/w.yaml", "a: {type: agent}", "a: {type: agent}, b: {type: agent}")
    project.edit("workflows/w.yaml", "a -> out", "a -> b -> out")
    model.answer = lambda prompt: Answer(wait=0 if "Hello" in prompt else 120)
    process = project.start("run w Hello")
    until(lambda: len(model.requests) == 2)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 1
    (record,) = project.runs()
    assert (record["status"], record["input_tokens"]) == ("cancelled", 1000)
    assert re.fullmatch(rf"Run {record['id']} was cancelled in .*\n", process.log())
