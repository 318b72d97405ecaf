"""The hook, run by pre-commit itself when git commits."""

import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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
def test_pre_commit_installs_a_light_hook_that_blocks_an_undrawable_graph_and_a_deleted_skill(project, tmp_path):
    os.environ["PATH"] = os.pathsep.join(place for place in os.get_exec_path() if Path(place) != BIN)
    project.git("init", "-q")
    project.cli("init --source", str(source := publish_checkout(tmp_path / "cronograph")))
    project.edit(".pre-commit-config.yaml", str(source), source.as_uri())
    project.write("runner.py", "raise SystemExit('the hook imported the runner.py of the repo')")
    os.environ["PYTHONPATH"] = "."
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the bytecode that use leaves counts too
    check_that_the_hook_guards(project)

    (environment,) = tmp_path.glob("pre-commit/repo*/py_env*")
    check_that_lint_and_plan_work_in(environment, project)
    subprocess.run([sys.executable, "-m", "virtualenv", tmp_path / "empty"], check=True, capture_output=True)
    added = megabytes(environment) - megabytes(tmp_path / "empty")
    print(f"The hook adds {added:.1f} MB.")
    assert added <= 40


@pytest.mark.slow
def test_a_plugin_is_added_to_the_hook_as_the_docs_say(project, tmp_path):
    os.environ["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    project.git("init", "-q")
    project.cli("init --source", str(source := publish_checkout(tmp_path / "cronograph")))
    project.write("cronograph.yaml", (project.root / "cronograph.yaml").read_text() + "plugins: [cronograph-example]\n")
    (line,) = (line for line in (CHECKOUT / "docs/guides/ci.md").read_text().splitlines() if "my-plugin==1.0" in line)
    added = line.strip().replace("my-plugin==1.0", str(source / "examples" / "plugin"))
    project.edit(".pre-commit-config.yaml", "- id: cronograph-lint", f"- id: cronograph-lint\n        {added}")
    subprocess.run([BIN / "pre-commit", "install"], cwd=project.root, check=True, capture_output=True)
    code, said = commit(project)
    assert (code, "Passed" in said) == (0, True), said
    assert not list(tmp_path.glob("pre-commit/repo*/py_env*/lib/*/site-packages/sqlalchemy"))


def megabytes(folder):
    """On disk. pip is left out, since any install makes it write its own bytecode."""
    paths = (path for path in folder.rglob("*") if "pip" not in path.relative_to(folder).parts)
    return sum(path.lstat().st_blocks * 512 for path in paths) / 1e6


def check_that_lint_and_plan_work_in(environment, project):
    def same_as_with_everything(*arguments):
        light, full = (
            subprocess.run([place / "cronograph", *arguments], cwd=project.root, capture_output=True, text=True)
            for place in (environment / "bin", BIN)
        )
        assert (light.returncode, light.stdout, light.stderr) == (full.returncode, full.stdout, full.stderr)
        return light.stdout + light.stderr

    subprocess.run([environment / "bin" / "python", "-I", "-c", "from runner.plugins import *"], check=True)
    assert "No problems" in same_as_with_everything("-C", CHECKOUT, "lint")

    project.git("reset", "--hard")
    project.run("Hello.", replies={"answer": "Hi."}, name="greet")
    project.write(".env", "SOME_TOKEN=not-a-real-one")
    project.write(
        "cronograph.yaml", "models: {default: 'openai:gpt-5-mini'}\npolicy: {budget: {run: 1}, hosts: [a.test]}"
    )
    project.edit("workflows/greet/workflow.yaml", "skills:", "prompt: '{{ value }}!', skills:")
    project.write("workflows/misspelt.yaml", WORKFLOW.replace("skills", "skils"))
    project.write("workflows/unreadable.yaml", "nodes: [")
    for form in ("text", "json", "github", "sarif"):
        assert "skils" in same_as_with_everything("lint", "--format", form)
    assert "skils" in same_as_with_everything("lint", "workflows/misspelt.yaml")
    assert "greet" in same_as_with_everything("plan", "--base", "HEAD")
    assert "```mermaid" in same_as_with_everything("plan", "--base", "HEAD", "--format", "markdown")
    greet = json.loads(same_as_with_everything("plan", "--base", "HEAD", "--json"))["workflows"]["greet"]
    assert greet["typical_usd"] is not None, greet


def test_the_hooks_requirements_are_pinned_and_hold_all_that_they_pull_in():
    lines = (line.partition("#")[0].strip() for line in (CHECKOUT / "lint-requirements.txt").read_text().splitlines())
    listed = {canonicalize_name(line) for line in lines if line and not line.startswith("--")}
    pinned = {canonicalize_name(line.partition("==")[0]) for line in (CHECKOUT / "constraints.txt").read_text().split()}
    assert listed <= pinned
    needs = (Requirement(need) for name in listed for need in metadata.requires(name) or ())
    assert {canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate()} <= listed


@pytest.mark.long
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
