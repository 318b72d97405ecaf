"""Follows the guide to plugins, and the steps for adding a built-in kind."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.manual import ROOT, apply, blocks, commands, read
from tests.docs.terminal import Terminal


def section(page, title):
    return blocks(read(page).split(f"\n## {title}\n")[1].split("\n## ")[0])


@pytest.mark.slow
def test_the_example_plugin_installs_and_lints_plans_draws_and_runs(project, tmp_path):
    install = [Path(sys.executable).with_name("uv"), "pip", "install", "--python", sys.executable, "--target"]
    subprocess.run([*install, tmp_path / "site", ROOT / "examples/plugin"], check=True, capture_output=True)
    terminal = Terminal(project.root, PYTHONPATH=str(tmp_path / "site"))
    project.commit()
    for block in section("docs/guides/plugins.md", "Use a plugin"):
        if block.path:
            apply(block, project.root)
        for command, shown in commands(block):
            terminal.expect(command, shown)
    code, plan = terminal.run("cronograph plan --base main --format markdown")
    assert code == 0 and "short up to 20 words" in plan
    assert "The most words that are short." in terminal.run("cronograph schema")[1]


@pytest.mark.long
def test_a_built_in_kind_is_one_folder_and_one_line(tmp_path):
    shutil.copytree(ROOT / "runner", tmp_path / "package/runner")
    for block in section("docs/contributing.md", "Add a built-in kind"):
        apply(block, tmp_path / "package")
    (tmp_path / "workflows").mkdir()
    nodes = "nodes: {text: {type: input}, loud: {type: upper}, out: {type: output}}"
    (tmp_path / "workflows/w.yaml").write_text(f"{nodes}\nedges: [text -> loud -> out]\n")
    command = [sys.executable, "-c", "from runner.cli import main; main()", "-C", tmp_path, "run", "w", "hello"]
    assert subprocess.run(command, cwd=tmp_path / "package", capture_output=True, text=True).stdout == "HELLO\n"
