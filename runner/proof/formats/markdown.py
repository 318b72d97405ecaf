"""The plan and its proof as one comment.

Text from a feed, a model or a file is only ever in a code span or a fence, where GitHub makes no markup, link or
mention of it.
"""

import functools
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from runner.content.markdown import fenced
from runner.content.values import dollars, plural, shorten
from runner.plan.diffs import visible
from runner.plan.formats import markdown as plan_markdown
from runner.plan.model import Plan
from runner.proof.formats import words
from runner.proof.model import Proof, Replayed
from runner.replay.columns import aligned

T = TypeVar("T")
Row = tuple[str, str, str]
_BYTES_FOR_THE_PLAN = 20_000
_COLUMN, _WIDTH, _LONGEST_LINE = 50, 100, 400
_MOST_COMPARED = 60_000
"""Characters of a brief. No more could be shown."""
_ALL = 10**9
# Bots read a comment's source, fences and all, for their names and their markers.
_READ_BY_BOTS = re.compile(r"(?<=@)(?=\w)|(?<=<!)(?=--)")
_ZERO_WIDTH_SPACE = "\u200b"


@dataclass(frozen=True)
class _Detail:
    cut: str = ""
    shared_lines: bool = True
    lines: int = _ALL
    """Of each pair of briefs."""
    listed: int = _ALL
    """Stories, notes or cases of one run or eval."""
    runs: int = _ALL
    """Those that have more than a row in the table."""
    rows: int = _ALL


_FEWER_RUNS = "briefs and lists are cut, and only the first {} shown in detail"
_LESS_AND_LESS = (
    _Detail(),
    _Detail("lines that both briefs share are left out", False),
    *(_Detail("briefs and long lists are cut", False, lines, lines // 2) for lines in (400, 200, 100, 50, 25)),
    *(_Detail(_FEWER_RUNS.format(f"{runs} runs are"), False, 25, 10, runs, 100) for runs in (20, 10, 5, 2)),
    _Detail("briefs, stories and notes are left out", False, 0, 0, 0, 100),
    _Detail("only the start of the tables is shown", False, 0, 0, 0, 10),
    _Detail("only its summary is shown", False, 0, 0, 0, 0),
)


def render(plan: Plan, proof: Proof) -> str:
    """The plan keeps a share of the comment, and gets whatever the proof leaves."""
    most = plan_markdown.MAX_BYTES
    room = most - len(plan_markdown.render(plan, room=_BYTES_FOR_THE_PLAN).encode())
    return plan_markdown.render(plan, room=most, replay=section(proof, room - 2))


def section(proof: Proof, room: int) -> str:
    rows_of = functools.cache(_rows)
    for detail in _LESS_AND_LESS:
        text = "\n\n".join(filter(None, _Section(proof, detail, rows_of).blocks()))
        if len(text.encode()) <= room:
            break
    return text


class _Section:
    def __init__(self, proof: Proof, detail: _Detail, rows_of: Callable[[Replayed], list[Row]]) -> None:
        self.proof, self.detail, self._rows_of = proof, detail, rows_of

    def blocks(self) -> Iterator[str]:
        proof, detail = self.proof, self.detail
        yield "### Replay"
        yield _prose(words.headline(proof))
        if proof.error:
            yield f"> [!CAUTION]\n> Past runs could not be read: {_code(proof.error, _LONGEST_LINE)}"
        if left_out := words.left_out(proof):
            yield f"> [!WARNING]\n> {left_out}"
        if detail.cut:
            yield f"> [!WARNING]\n> The replay is too long for a comment, so {detail.cut}. `--json` has all of it."
        runs = [(one.name, run) for one in proof.schedules for run in one.runs]
        yield self.table(
            [
                {"Schedule": _code(name), "Run of": words.when(run), "Result": words.verdict(run), **words.figures(run)}
                for name, run in runs
            ]
        )
        noted, more = _first([one for one in proof.schedules if one.note], detail.rows, "schedule")
        yield "\n".join(f"- Schedule {_code(one.name)}: {one.note}" for one in noted)
        yield more
        yield from self.evals()
        # What is cut first is what a reviewer needs least.
        telling = sorted(runs, key=lambda pair: (pair[1].head.status != "failed", not pair[1].changed))
        for name, run in telling[: detail.runs]:
            yield from self.run(name, run)

    def evals(self) -> Iterator[str]:
        yield self.table(
            [
                {
                    "Eval": _code(one.workflow),
                    "Base": words.score(one.base, one.cases),
                    "Head": words.score(one.head, one.cases),
                    "Paid now": dollars(one.base.paid_usd + one.head.paid_usd),
                }
                for one in self.proof.evals
            ]
        )
        for one in self.proof.evals[: self.detail.runs]:
            if lines := list(words.eval_lines(one)):
                yield f"#### Eval of {_code(one.workflow)}"
                yield self.listed(lines)

    def run(self, schedule: str, run: Replayed) -> Iterator[str]:
        yield f"#### {_code(schedule)} at {words.when(run)}, run {_code(run.run)}: {words.verdict(run)}"
        yield self.listed(words.stories(run))
        yield self.listed([f"  {note}" for note in run.notes])
        rows = [] if run.left_out else self._rows_of(run)
        kept = (rows if self.detail.shared_lines else _only_changes(rows))[: self.detail.lines]
        if not any(mark != "…" for _, mark, _ in kept):
            return
        yield f"<details{' open' if run.changed else ''}><summary>The briefs side by side</summary>"
        yield '<table><tr><th>Base</th><th>Head</th></tr><tr valign="top"><td>'
        yield fenced("diff", (f"{'-' if was and mark in '|<' else ' '} {was}".rstrip() for was, mark, _ in kept))
        yield "</td><td>"
        yield fenced("diff", (f"{'+' if now and mark in '|>' else ' '} {now}".rstrip() for _, mark, now in kept))
        yield "</td></tr></table>"
        if any(len(side.brief or side.error or "") > _MOST_COMPARED for side in (run.base, run.head)):
            yield f"Only the first {_MOST_COMPARED:,} characters of each are compared here."
        if hidden := len(rows) - sum(mark != "…" for _, mark, _ in kept):
            yield f"{plural(hidden, 'line')} not shown."
        yield "</details>"

    def listed(self, lines: Sequence[str]) -> str:
        """Each line starts with its sign and a space."""
        kept, more = _first(lines, self.detail.listed, "line")
        wrapped = [
            part
            for line in kept
            for part in textwrap.wrap(
                _inert(visible(shorten(line[2:], _LONGEST_LINE))),
                _WIDTH,
                initial_indent=line[:2],
                subsequent_indent=line[:2] + "  ",
                break_on_hyphens=False,
            )
        ]
        return f"{fenced('diff', wrapped)}\n\n{more}".strip() if kept else more

    def table(self, rows: list[dict[str, str]]) -> str:
        kept, more = _first(rows, self.detail.rows, "row")
        lines = [list(kept[0]), ["---"] * len(kept[0]), *(list(row.values()) for row in kept)] if kept else []
        text = "\n".join(f"| {' | '.join(cell if '`' in cell else _prose(cell) for cell in line)} |" for line in lines)
        return f"{text}\n\n{more}".strip()


def _first(items: Sequence[T], most: int, noun: str) -> tuple[Sequence[T], str]:
    return items[:most], f"And {plural(len(items) - most, f'more {noun}')}, not shown." if len(items) > most else ""


def _rows(run: Replayed) -> list[Row]:
    old, new = (_inert("\n".join(words.lines_of(side))[:_MOST_COMPARED]).split("\n") for side in (run.base, run.head))
    return list(aligned(old, new, _COLUMN))


def _only_changes(rows: list[Row]) -> list[Row]:
    kept: list[Row] = []
    for row in rows:
        if row[1] != " ":
            kept.append(row)
        elif not kept or kept[-1][1] != "…":
            kept.append(("…", "…", "…"))
    return kept


def _inert(text: str) -> str:
    return _READ_BY_BOTS.sub(_ZERO_WIDTH_SPACE, text)


def _code(text: str, longest: int = 80) -> str:
    """With nothing that could end the span or a table's cell."""
    line = shorten(visible(text), longest).replace("`", "'").replace("|", "¦")
    return f"`{_inert(line) or ' '}`"


def _prose(text: str) -> str:
    """GitHub reads what lies between two dollar signs as mathematics."""
    return text.replace("$", r"\$")
