"""The hook, run by pre-commit itself when git commits."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.github import CHECKOUT, publish_checkout

BIN = Path(sys.executable).parent
WORKFLOW = """
nodes:
  ask: {type: input}
  answer: {type: agent, skills: [tone.md]}
  done: {type: output}
edges:
  - ask -> answer -> done
"""


def commit(project):
    project.git("add", "-A")
    done = subprocess.run(["git", "commit", "-m", "Change"], cwd=project.root, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def check_that_the_hook_guards(project, folder=""):
    os.environ["PRE_COMMIT_HOME"] = str(project.root.parent / "pre-commit")
    subprocess.run([BIN / "pre-commit", "install"], cwd=project.root, check=True, capture_output=True)
    workflow = f"{folder}workflows/greet/workflow.yaml"
    project.write(workflow, WORKFLOW)
    skill = project.write(f"{folder}workflows/greet/tone.md", "Be kind.")
    code, said = commit(project)
    assert code == 0, said

    project.edit(workflow, "answer -> done", "answer -> done\n  - ask -> done")
    code, said = commit(project)
    assert (code, "[port-capacity]" in said) == (1, True), said
    project.git("reset", "--hard")

    skill.unlink()
    code, said = commit(project)
    assert (code, "[missing-file]" in said) == (1, True), said
    assert project.git("rev-list", "--count", "HEAD") == "1"


@pytest.mark.slow
def test_pre_commit_installs_the_hook_and_it_blocks_an_undrawable_graph_and_a_deleted_skill(project, tmp_path):
    os.environ["PATH"] = os.pathsep.join(place for place in os.get_exec_path() if Path(place) != BIN)
    project.git("init", "-q")
    project.cli("init --source", str(publish_checkout(tmp_path / "cronograph")))
    check_that_the_hook_guards(project)
    assert list(tmp_path.glob("pre-commit/repo*/py_env*/bin/cronograph"))


def test_with_no_known_source_the_installed_command_guards_a_subfolder(project, monkeypatch):
    monkeypatch.setattr("runner.cli.commands.init.installed_origin", lambda: None)
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    project.git("init", "-q")
    project.cli("init", "team's ops")
    check_that_the_hook_guards(project, "team's ops/")


def test_this_repo_runs_the_hook_that_it_publishes():
    """From .venv, because pre-commit would keep running the commit that it first installed."""
    subprocess.run([BIN / "pre-commit", "validate-manifest", ".pre-commit-hooks.yaml"], check=True, cwd=CHECKOUT)
    (published,) = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    repos = yaml.safe_load((CHECKOUT / ".pre-commit-config.yaml").read_text())["repos"]
    (own,) = (hook for repo in repos for hook in repo["hooks"] if hook["id"] == published["id"])
    assert own["entry"].split() == [*f".venv/bin/{published['entry']}".split(), *published["args"]]
    assert (own["always_run"], own["pass_filenames"]) == (published["always_run"], published["pass_filenames"])
