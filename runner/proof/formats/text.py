"""For a terminal: the plan, and then the proof."""

import shutil
from collections.abc import Iterator

import click
from rich.cells import cell_len

from runner.content.values import dollars
from runner.plan.diffs import visible
from runner.plan.formats import text as plan_text
from runner.plan.model import Plan
from runner.proof.formats import words
from runner.proof.model import EvalProof, Proof, Replayed
from runner.replay.columns import aligned

_WIDTH_OF_A_PIPE = 160


def render(plan: Plan, proof: Proof) -> str:
    column = max(20, (shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 24)).columns - 5) // 2)
    unread = proof.error and f"Past runs could not be read. {visible(proof.error)}"
    blocks = [["Replay", *filter(None, [words.headline(proof), words.left_out(proof), unread])]]
    for schedule in proof.schedules:
        blocks += [[f"Schedule {visible(schedule.name)}", schedule.note]] if schedule.note else []
        blocks += [list(_run(visible(schedule.name), run, column)) for run in schedule.runs]
    blocks += [list(_eval(one)) for one in proof.evals]
    texts = ["\n  ".join([click.style(title, bold=True), *lines]) for title, *lines in blocks]
    return "\n\n".join([plan_text.render(plan).rstrip("\n"), *texts]) + "\n"


def _run(schedule: str, run: Replayed, column: int) -> Iterator[str]:
    yield f"Schedule {schedule} at {words.when(run)} (run {visible(run.run)}): {words.verdict(run)}"
    yield " ".join(f"{name}: {value}." for name, value in words.figures(run).items() if value != "-")
    yield from map(visible, [*words.stories(run), *run.notes])
    if run.left_out:
        return
    rows = aligned(words.lines_of(run.base), words.lines_of(run.head), column)
    for left, mark, right in [("Base", " ", "Head"), ("-" * column, " ", "-" * column), *rows]:
        yield f"{left}{' ' * (column - cell_len(left))} {mark} {right}".rstrip()


def _eval(one: EvalProof) -> Iterator[str]:
    yield f"Eval of {visible(one.workflow)}"
    base, head = words.score(one.base, one.cases), words.score(one.head, one.cases)
    yield f"Base: {base}. Head: {head}. Paid now: {dollars(one.base.paid_usd + one.head.paid_usd)}."
    yield from (visible(line).lstrip() for line in words.eval_lines(one))
