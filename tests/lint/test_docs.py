"""Runs the examples of docs/lint.md."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from runner.kinds.builtin import BUILTIN
from runner.lint.rules import dst

PAGE = (Path(__file__).parents[2] / "docs/lint.md").read_text()
SECTIONS = {section.partition("\n")[0].strip("`"): section for section in re.split(r"\n#{2,3} ", PAGE)}
EXAMPLES = [title for title, section in SECTIONS.items() if "```console" in section]


def files(section):
    return {path: text for text, path in re.findall(r"```yaml\n(# (\S+)\n.*?)```", section, re.DOTALL)}


@pytest.fixture(autouse=True)
def fixed_day(monkeypatch):
    monkeypatch.setattr(dst, "now", lambda: datetime(2027, 1, 4, tzinfo=UTC))
    monkeypatch.setattr(dst, "_days_of_change", dst._days_of_change.__wrapped__)
    monkeypatch.setattr(dst, "_odd_slot", dst._odd_slot.__wrapped__)


def test_every_rule_has_an_example_in_the_order_that_rules_run():
    assert EXAMPLES[EXAMPLES.index("syntax") :] == list(BUILTIN["rules"])


@pytest.mark.parametrize("title", EXAMPLES)
def test_an_example_prints_what_the_page_shows(project, title):
    for path, text in (files(SECTIONS["Rules"]) | files(SECTIONS[title])).items():
        project.write(path, text)
    ((command, shown),) = re.findall(r"```console\n\$ cronograph (.*?)\n(.*?)```", SECTIONS[title], re.DOTALL)
    project.cli(command, code=1 if shown and ": warning: " not in shown else 0)
    assert project.last.stdout == shown
    if title in BUILTIN["rules"]:
        assert [rule for _, _, rule in project.findings()] == [title]
