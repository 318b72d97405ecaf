"""The plan as a pull request's comment, with what matters most first.

Text from the files is only ever in a code span or a fence, where GitHub makes no markup, link or mention of it.
"""

import functools
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from runner.content.markdown import fenced, longest_ticks
from runner.content.values import plural
from runner.plan.diffs import visible
from runner.plan.formats import words
from runner.plan.model import Difference, Plan, SchedulePlan, WorkflowPlan
from runner.render.diagram import Diagram
from runner.render.mermaid import as_mermaid, fits_github

T = TypeVar("T")
MAX_BYTES = 60_000
"""Limit: The Markdown of a plan is cut to {:size}, so that it fits in a comment on a pull request.

A comment holds 65,536 characters. The rest is for whatever posts it.
"""
_UNFOLDED_BYTES = 10_000
_WIDTH = 100
_ALL = 10**9


@dataclass(frozen=True)
class _Detail:
    folded: bool = True
    diff_lines: int = _ALL
    diagrams: bool = True
    sections: bool = True
    rows: int = _ALL
    """Of each list and table."""
    span: int = 1000
    """Characters of one name, value or error."""
    dropped: str = ""


_LESS_AND_LESS = (
    _Detail(),
    _Detail(diff_lines=200, dropped="long diffs are cut"),
    _Detail(diff_lines=40, dropped="long diffs are cut"),
    _Detail(diff_lines=40, diagrams=False, dropped="long diffs are cut, and diagrams are left out"),
    _Detail(diff_lines=8, diagrams=False, rows=200, dropped="diffs and lists are cut, and diagrams are left out"),
    _Detail(diff_lines=0, diagrams=False, rows=100, dropped="lists are cut, and diffs and diagrams are left out"),
    _Detail(sections=False, rows=100, span=200, dropped="only the summary is shown"),
    _Detail(sections=False, rows=10, span=60, dropped="only the start of the summary is shown"),
)


def render(plan: Plan, room: int = MAX_BYTES, replay: str = "") -> str:
    """`replay` is a finished section, which counts towards `room`."""
    text = _Page(plan, _Detail(folded=False), replay).text()
    if len(text.encode()) <= min(room, _UNFOLDED_BYTES + len(replay.encode())):
        return text
    for detail in _LESS_AND_LESS:
        if len((text := _Page(plan, detail, replay).text()).encode()) <= room:
            break
    return text


class _Page:
    def __init__(self, plan: Plan, detail: _Detail, replay: str) -> None:
        self.plan, self.detail, self.replay = plan, detail, replay
        self.workflows, self.schedules = words.stirred(plan.workflows), words.stirred(plan.schedules)
        self._shown: set[Difference] = set()

    def text(self) -> str:
        plan = self.plan
        blocks = [*self.summary(), self.replay, *(self.sections() if self.detail.sections else ())]
        method = f" {words.METHOD}" if self.workflows or self.schedules else ""
        blocks += ["---", f"{words.against(plan, self.code(plan.ref))} at `{plan.commit[:7]}`.{method}"]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def summary(self) -> Iterator[str]:
        plan = self.plan
        yield "## Cronograph plan"
        monthly = _prose(f" **{words.monthly(plan)}** {words.worst_monthly(plan)}").rstrip() if plan.schedules else ""
        yield words.headline(plan) + monthly
        yield self.bullets(list(words.totals(plan, self.code)) if plan.schedules else [])
        if self.detail.dropped:
            yield (
                f"> [!WARNING]\n> This plan is too long for a comment, so {self.detail.dropped}. "
                f"`cronograph plan --base {plan.commit[:12]}` prints all of it."
            )
        if plan.errors:
            yield f"> [!CAUTION]\n> Lint finds {plural(len(plan.errors), 'error')}."
            listed, more = self.first(words.errors(plan))
            yield fenced("text", (part for error in listed for part in _wrapped("", self.cut(error), "    ")))
            yield more
        for note in plan.notes:
            said, colon, reason = note.partition(": ")
            yield f"> [!NOTE]\n> {said}{colon}{self.code(reason) if reason else ''}"
        if attention := words.attention(plan, self.code):
            yield "### Check first"
            yield self.bullets(attention)
        if self.workflows or self.schedules:
            yield "### Ceilings"
            yield self.table(words.schedule_table(self.schedules, self.code))
            yield self.table(words.workflow_table(self.workflows, self.code))
        for title, rows in words.environment_tables(plan, self.code):
            yield f"### {title}"
            yield self.table(rows)
        if worst := words.worst_table(plan, self.code):
            yield _fold("The worst case of each", self.table(worst))

    def sections(self) -> Iterator[str]:
        if self.plan.settings:
            yield "### Settings: changed"
            yield from self.differences([], self.plan.settings)
        entries: list[WorkflowPlan | SchedulePlan] = [*self.schedules, *self.workflows]
        edited, more = self.first([entry for entry in entries if entry.change != "affected"])
        for entry in edited:
            yield f"### {words.title(entry, self.code)}: {entry.change}"
            yield from self.differences(list(words.remarks(entry, self.code)), entry.differences)
            if isinstance(entry, WorkflowPlan) and entry.diagram and self.detail.diagrams:
                yield self.diagram(entry.diagram)
        yield more
        if affected := [entry for entry in entries if entry.change == "affected"]:
            yield "### Affected indirectly"
            yield self.bullets(
                [f"{words.title(e, self.code)}. {' '.join(words.remarks(e, self.code))}" for e in affected]
            )

    def differences(self, remarks: list[str], differences: Sequence[Difference]) -> Iterator[str]:
        short, long = [*remarks], []
        for one in differences:
            repeated = one in self._shown and one.part in ("skill", "knowledge", "code", "file")
            if one.diff and self.detail.diff_lines and not repeated:
                long.append(one)
            else:
                short.append(words.difference(one, self.code) + (" (shown above)" if repeated else ""))
        yield self.bullets(short)
        long, more = self.first(long)
        for one in long:
            self._shown.add(one)
            yield words.difference(one, self.code) + ":"
            yield self.diff(one.diff)
        yield more

    def diff(self, lines: Sequence[str]) -> str:
        wrapped = [part for line in lines for part in _wrapped(line[:2], line[2:], "  ")]
        kept = wrapped[: self.detail.diff_lines]
        cut = [f"@@ {plural(len(wrapped) - len(kept), 'more line')} not shown @@"] if len(kept) < len(wrapped) else []
        fence = fenced("diff", kept + cut)
        return _fold(plural(len(wrapped), "line"), fence) if self.detail.folded and len(kept) > 15 else fence

    def diagram(self, diagram: Diagram) -> str:
        if not fits_github(diagram):
            return "Its diagram is too large for GitHub to draw."
        fence = fenced("mermaid", as_mermaid(diagram).splitlines())
        if not any(box.mark for box in diagram.boxes) and not any(arrow.mark for arrow in diagram.arrows):
            return _fold("Diagram", fence)
        return _fold("Diagram of the change", fence) if self.detail.folded else fence

    def bullets(self, lines: Sequence[str]) -> str:
        listed, more = self.first(lines)
        return "\n".join(f"- {_prose(line)}" for line in [*listed, more] if line)

    def table(self, table: list[list[str]]) -> str:
        heads, (rows, more) = table[0], self.first(table[1:])
        lines = [heads, ["---", "---", *["--:"] * (len(heads) - 2)], *rows]
        text = "\n".join("| " + " | ".join(_prose(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)
        return f"{text}\n\n{more}".strip() if rows else ""

    def first(self, items: Sequence[T]) -> tuple[list[T], str]:
        left = len(items) - self.detail.rows
        return list(items[: self.detail.rows]), f"And {left:,} more, not shown." if left > 0 else ""

    def cut(self, text: str) -> str:
        line = visible(text)
        return line if len(line) <= self.detail.span else line[: self.detail.span - 1] + "…"

    def code(self, text: str) -> str:
        line = self.cut(text) or " "
        ticks, gap = "`" * (longest_ticks(line) + 1), " " if "`" in line else ""
        return f"{ticks}{gap}{line}{gap}{ticks}"


def _prose(line: str) -> str:
    """GitHub reads what lies between two dollar signs as mathematics. Code spans are left as they are."""
    return re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)|\$", lambda match: match[0] if match[1] else r"\$", line)


def _fold(title: str, block: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{block}\n\n</details>"


@functools.lru_cache(256)  # each level of detail asks again
def _wrapped(sign: str, text: str, indent: str) -> list[str]:
    """A fence scrolls sideways, which would hide the end of a long line."""
    if len(text) <= _WIDTH:
        return [(sign + text).rstrip()]
    return textwrap.wrap(text, _WIDTH, initial_indent=sign, subsequent_indent=sign + indent, break_on_hyphens=False)
