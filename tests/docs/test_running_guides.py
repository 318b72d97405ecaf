"""Holds the guides on reviewing and running against what the commands print."""

import pytest

from tests.docs.manual import apply, blocks, commands, read
from tests.docs.terminal import fits

INIT = "init --source https://github.com/OWNER/NAME@COMMIT"


def write_files(project, guide):
    for block in blocks(read(f"docs/guides/{guide}.md")):
        if block.path:
            apply(block, project.root)


def assert_prints_as_shown(project, guide, code=0):
    (block,) = (block for block in blocks(read(f"docs/guides/{guide}.md")) if block.language == "console")
    ((command, shown),) = commands(block)
    project.cli(command.removeprefix("cronograph "), code=code)
    assert fits(shown, project.said()), project.said()


@pytest.mark.parametrize("guide", ["lint", "budgets", "schedules", "teams", "events", "delivery"])
def test_a_guides_schedules_fit_the_workflow_that_init_writes(project, guide):
    project.cli(INIT)
    (project.root / "schedules/brief.yaml").unlink()  # a guide's settings may replace the time zone that it needs
    write_files(project, guide)
    assert project.findings() == []


def test_lint_finds_the_misspelt_key(project):
    write_files(project, "tests")
    project.write("schedules/daily.yaml", "workflow: news\nevry: 1h\n")
    assert_prints_as_shown(project, "lint", code=1)


def test_the_tests_pass(project):
    write_files(project, "tests")
    assert_prints_as_shown(project, "tests")


def test_the_schedule_leaves_out_its_day_off(project):
    project.cli(INIT)
    write_files(project, "schedules")
    assert_prints_as_shown(project, "schedules")


def test_the_plan_prices_five_more_stories(project):
    write_files(project, "feedback")
    project.write("cronograph.yaml", {"models": {"default": "anthropic:claude-haiku-4-5"}})
    project.edit("workflows/news.yaml", "type: summarise", "type: summarise, max_items: 5")
    project.commit()
    project.edit("workflows/news.yaml", "max_items: 5", "max_items: 10")
    assert_prints_as_shown(project, "pull-requests")
