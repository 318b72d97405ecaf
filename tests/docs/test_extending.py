"""Applies docs/extending.md to a copy of the package."""

import json
import shutil
import sys

from tests.docs.manual import ROOT, apply, blocks, commands, read
from tests.docs.terminal import Terminal


def test_the_new_kind_lints_draws_and_runs_and_the_new_rule_fires(tmp_path):
    for folder in ("runner", "scripts", "tests/formats"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("pyproject.toml", "action.yml", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / file, tmp_path)
    terminal = Terminal(tmp_path, PYTHONPATH=str(tmp_path))
    for block in blocks(read("docs/extending.md")):
        if block.path:
            apply(block, tmp_path)
        else:
            assert block.language == "console", f"nothing checks the block on line {block.line}"
            for command, shown in commands(block):
                terminal.expect(command, shown)

    record = json.loads(terminal.run("cronograph run sort 'one two three' --json 2>/dev/null")[1])
    assert (record["answer"], record["decisions"]) == ("Short enough.", {"size": ["short"]})
    terminal.expect("ruff check --quiet runner/kinds/nodes runner/engine/nodes runner/lint/rules", "")
    terminal.expect(f"mkdir docs schemas && {sys.executable} -m scripts.generate", "")
    assert "### `length`" in (tmp_path / "docs/reference.md").read_text()
    assert "The most words that are short." in (tmp_path / "schemas/workflow.json").read_text()
    assert "rule no-delivery" in (tmp_path / "tests/formats/surface.txt").read_text()
