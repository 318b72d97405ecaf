"""The comment as a Markdown parser reads it, whatever the feeds and the model wrote."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from runner.plan.formats.markdown import MAX_BYTES
from runner.plan.model import Difference, Plan
from runner.proof.formats.markdown import render
from runner.proof.model import EvalProof, Proof, Replayed, ScheduleProof, Score, Side, Story

PLAN = Plan(
    ref="main",
    commit="a" * 40,
    behind_ref=False,
    settings=(),
    settings_gains=(),
    workflows=(),
    schedules=(),
    month_usd_before=0,
    month_usd=0,
    worst_month_usd_before=0,
    worst_month_usd=0,
    errors=(),
    notes=(),
)
PIECES = [
    *("@evil", "@evil/team", "#123", "evil/repo#123", "GH-123", "https://evil.example", "www.evil.example"),
    *("evil@evil.example", "![evil](https://evil.example/x.png)", "[evil](x)", "[evil]: x", "<https://evil.example>"),
    *(
        "<img src=evil>",
        "</td></tr></table>",
        "</details>",
        "<!-- cronograph plan . -->",
        "<!--",
        "&#64;evil",
        "$evil$",
    ),
    *("`", "``", "```", "````", "~~~", "|", "\\", "\\|", "# evil", "> evil", "---", "evil"),
    *("\n", "\n\n", "\r", "\r\n", "\u2028", "\x85", "\x0b", "\0", "\x1b[2J", "\t", " ", "    ", "\u202e", "é漢🌈"),
]
OUR_HTML = re.compile(
    r"<details( open)?><summary>The briefs side by side</summary>|</details>|</td><td>|</td></tr></table>"
    r'|<table><tr><th>Base</th><th>Head</th></tr><tr valign="top"><td>'
)
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join)


def proof_of(runs, name="s", error=None, evals=(), schedules=1):
    listed = tuple(ScheduleProof(name, tuple(runs), "It has no past runs to replay.") for _ in range(schedules))
    return Proof(max_cost_usd=1, paid_usd=0.5, reused_calls=2, error=error, schedules=listed, evals=tuple(evals))


def replayed(old, new, **more):
    sides = {"base": Side(status="answered", brief=old), "head": Side(status="answered", brief=new)}
    return Replayed(**{"run": "abc", "slot": datetime(2027, 1, 4, tzinfo=UTC), **sides, **more})


def outline(comment):
    """Its structure and prose, with all code left out."""
    blocks = MarkdownIt("gfm-like").parse(comment)
    tokens = [token for block in blocks for token in block.children or [block]]
    assert not {token.type for token in tokens} & {"link_open", "image", "html_inline", "code_block"}
    assert all(OUR_HTML.fullmatch(token.content.strip()) for token in tokens if token.type == "html_block")
    assert {token.info for token in tokens if token.type == "fence"} <= {"diff"}
    return [(token.type, "" if token.type in ("fence", "code_inline") else token.content) for token in tokens]


def comment_with(texts):
    old, new, title, source, note, error, name, case = texts
    story = (Story(title, source, title),)
    runs = [
        replayed(f"a{old}", f"b{new}", run=name, gained=story, lost=story, notes=(f"A {note}",)),
        replayed(old, None, head=Side(status="failed", error=error)),
    ]
    failed = Score(status="failed", error=error)
    graded = EvalProof(workflow=name, cases=2, base=failed, head=Score(status="graded", right=1), fixed=(case,))
    return render(PLAN, proof_of(runs, name, error, [graded]))


@pytest.mark.long
@settings(max_examples=150)
@given(st.lists(hostile, min_size=8, max_size=8))
def test_outside_text_changes_nothing_but_what_is_in_code(texts):
    comment = comment_with(texts)
    assert outline(comment) == outline(comment_with(["plain"] * 8))
    assert not re.search(r"@\w|<!--|[\0\x1b\r]", comment)


@pytest.mark.long
@pytest.mark.parametrize(
    ("schedules", "runs", "brief"),
    [
        (1, 1, "🌈" * 200_000),
        (1, 1, "\u0301" * 200_000),
        (1, 1, "`" * 100_000),
        (1, 20, "@evil word\n" * 300),
        (400, 3, "Short."),
    ],
    ids=["wide", "no width", "ticks", "many lines", "many schedules"],
)
def test_it_fits_beside_a_long_plan_and_says_what_it_cut(schedules, runs, brief):
    stories = tuple(Story(f"Story {number}", "Town", None) for number in range(30))
    some = [replayed(brief, brief.replace("\n", "!\n") + "!", gained=stories)] * runs
    long = Difference("changed", "field", "x", diff=tuple(f"+ Rule {number} is new." for number in range(4000)))
    comment = render(replace(PLAN, settings=(long,)), proof_of(some, schedules=schedules))
    assert len(comment.encode()) <= MAX_BYTES
    prose = " ".join(text for _, text in outline(re.sub(r"<details><summary>[\d,]+ lines</summary>", "", comment)))
    assert "The replay is too long for a comment, so " in prose
    assert "This plan is too long for a comment" in prose
    assert "evil" not in prose


def test_a_cut_keeps_the_lines_that_differ():
    same = "".join(f"Line {number} is on both sides.\n" for number in range(1500))
    comment = render(PLAN, proof_of([replayed(f"{same}Old end.", f"{same}New end.")]))
    assert all(text in comment for text in ("- Old end.", "+ New end.", "1,500 lines not shown."))
