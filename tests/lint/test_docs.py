"""Runs the examples of docs/reference/rules.md."""

import re
from datetime import UTC, datetime

import pytest

from runner.kinds.builtin import BUILTIN
from runner.lint.rules import dst
from tests.docs.manual import apply, blocks, commands, read

SECTIONS = {
    section.partition("\n")[0].strip("`"): section for section in read("docs/reference/rules.md").split("\n## ")
}


@pytest.fixture(autouse=True)
def fixed_day(monkeypatch):
    monkeypatch.setattr(dst, "now", lambda: datetime(2027, 1, 4, tzinfo=UTC))
    monkeypatch.setattr(dst, "_days_of_change", dst._days_of_change.__wrapped__)
    monkeypatch.setattr(dst, "_odd_slot", dst._odd_slot.__wrapped__)


@pytest.mark.parametrize("rule", BUILTIN["rules"])
def test_an_example_breaks_only_its_rule_and_prints_what_the_page_shows(project, rule):
    *files, console = blocks(SECTIONS["The examples"]) + blocks(SECTIONS[rule])
    for block in files:
        apply(block, project.root)
    assert [broken for _, _, broken in project.findings()] == [rule]

    ((command, shown),) = commands(console)
    (severity,) = re.findall(r"(?m)^\*\*(Error|Warning)\.\*\*", SECTIONS[rule])
    project.cli(command.removeprefix("cronograph "), code=1 if severity == "Error" else 0)
    assert project.last.stdout == shown
