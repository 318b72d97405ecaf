"""The plan for a terminal. Colour is dropped when it goes to a pipe."""

from collections.abc import Iterable, Iterator

import click

from runner.content.values import plural
from runner.plan.diffs import visible
from runner.plan.formats import words
from runner.plan.model import Difference, Plan, SchedulePlan, WorkflowPlan

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def render(plan: Plan) -> str:
    workflows, schedules = words.stirred(plan.workflows), words.stirred(plan.schedules)
    blocks = [[f"{words.against(plan, visible(plan.ref))} ({plan.commit[:7]}): {words.headline(plan)}"]]
    if plan.schedules:
        blocks[0] += filter(None, [words.monthly(plan), words.worst_monthly(plan), *words.totals(plan, visible)])
    if plan.errors:
        blocks.append(_section(f"Lint finds {plural(len(plan.errors), 'error')}", map(visible, words.errors(plan))))
    if attention := words.attention(plan, visible):
        blocks.append(_section("Check first", attention))
    if schedules:
        blocks.append(_table(words.schedule_table(schedules, visible)))
    if workflows:
        blocks.append(_table(words.workflow_table(workflows, visible)))
    blocks += [_section(title, _table(rows)) for title, rows in words.environment_tables(plan, visible)]
    if worst := words.worst_table(plan, visible):
        blocks.append(_table(worst))
    if plan.settings:
        blocks.append(_section("Settings: changed", _differences(plan.settings)))
    blocks += [*map(_entry, schedules), *map(_entry, workflows)]
    blocks.append([*map(visible, plan.notes), *([words.METHOD] if workflows or schedules else [])])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [click.style(title, bold=True), *(f"  {line}" for line in lines)]


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heads, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return [click.style(heads, bold=True), *lines]


def _entry(entry: WorkflowPlan | SchedulePlan) -> list[str]:
    lines = [*words.remarks(entry, visible), *_differences(entry.differences)]
    return _section(f"{words.title(entry, visible)}: {entry.change}", lines)


def _differences(differences: Iterable[Difference]) -> Iterator[str]:
    for one in differences:
        yield words.difference(one, visible)
        yield from (f"  {click.style(line.rstrip(), fg=_COLOURS.get(line[0]))}" for line in one.diff)
