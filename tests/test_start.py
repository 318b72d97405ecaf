"""A user's own `runner` and Cronograph's do not get in each other's way."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from runner.daemon.commit_checks import Rejected, check
from runner.language.repo import Repo

COMMAND = Path(sys.executable).with_name("cronograph")
OWN = "def shout(value):\n    return value.upper()\n"
WORKFLOW = """
nodes:
  ask: {type: input}
  first: {type: python, call: ../%s:shout}
  second: {type: python, call: importer.py:twice}
  done: {type: output}
edges:
  - ask -> first -> second -> done
"""


def write_repo(project, own):
    project.write(own, OWN)
    project.write("workflows/importer.py", "import runner\ndef twice(value):\n    return value + runner.shout('b')\n")
    project.write("workflows/w.yaml", WORKFLOW % own)


@pytest.mark.long
@pytest.mark.parametrize(("own", "path"), [("runner.py", ""), ("runner.py", "."), ("runner/__init__.py", ".")])
def test_the_command_gets_our_runner_and_a_python_node_gets_the_users(project, monkeypatch, own, path):
    write_repo(project, own)
    monkeypatch.setenv("PYTHONPATH", path)
    done = subprocess.run([COMMAND, "run", "w", "a"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "AB"), done.stderr


@pytest.mark.long
def test_the_daemon_runs_a_commits_tests_from_a_folder_with_a_runner_py(project, monkeypatch):
    write_repo(project, "runner.py")
    project.write("workflows/w.tests.yaml", "[{name: it shouts, inputs: {text: a}, expect: {answer: wrong}}]")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PYTHONPATH", ".")
    with pytest.raises(Rejected, match="AB"):
        check(Repo(project.root), threading.Event())
