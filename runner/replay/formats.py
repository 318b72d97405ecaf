"""A comparison for a terminal, and for a pull request."""

from rich.cells import cell_len

from runner.content.markdown import fenced
from runner.content.text import printable
from runner.content.values import shorten
from runner.replay.columns import aligned
from runner.replay.comparison import Comparison, lines_of

_COMMENT_COLUMN = 50
_COMMENT_BYTES = 50_000  # GitHub refuses a comment of over 65,536 characters
_MOST_NOTES = 20


def as_columns(comparison: Comparison, width: int) -> str:
    column, old = max(20, (width - 3) // 2), comparison.old

    def row(left: str, mark: str, right: str) -> str:
        return f"{left}{' ' * (column - cell_len(left))} {mark} {right}".rstrip()

    heads = [("Old", "New"), *((f"{name:<8}{was}", f"{name:<8}{now}") for name, was, now in comparison.facts())]
    lines = [
        f"Replay of {old.schedule or old.workflow} at {old.due or old.started}. {comparison.verdict}",
        *comparison.notes,
        "",
        *(row(left, " ", right) for was, now in heads for left, _, right in aligned([was], [now], column)),
        row("-" * column, " ", "-" * column),
        *(row(*parts) for parts in aligned(lines_of(old), lines_of(comparison.new), column)),
    ]
    return "\n".join(lines)


def as_markdown(comparison: Comparison) -> str:
    """A run's text is only ever in a code span or a fence, where GitHub makes no markup, link or mention of it."""
    old = comparison.old
    facts = [f"| {name} | {_code(was)} | {_code(now)} |" for name, was, now in comparison.facts()]
    rows = list(aligned(lines_of(old), lines_of(comparison.new), _COMMENT_COLUMN))
    left: list[str] = []
    right: list[str] = []
    size = 0
    for was, mark, now in rows:
        if (size := size + len(f"{was}{now}".encode()) + 6) > _COMMENT_BYTES:
            break
        left.append(f"{'-' if mark in '|<' else ' '} {was}".rstrip())
        right.append(f"{'+' if mark in '|>' else ' '} {now}".rstrip())
    blocks = [
        f"### Replay of {_code(old.schedule or old.workflow)} at {old.due or old.started}",
        comparison.verdict,
        "\n".join(["| | Old | New |", "|---|---|---|", *facts]),
        fenced("text", [shorten(note, 300) for note in comparison.notes[:_MOST_NOTES]]) if comparison.notes else "",
        '<table><tr><th>Old</th><th>New</th></tr><tr valign="top"><td>',
        fenced("diff", left),
        "</td><td>",
        fenced("diff", right),
        "</td></tr></table>",
        f"And {len(rows) - len(left):,} more lines. `--json` has both answers whole." if len(left) < len(rows) else "",
    ]
    return printable("\n\n".join(filter(None, blocks)))


def _code(text: str) -> str:
    return "`" + shorten(text, 200).replace("`", "'").replace("|", "\\|") + "`"
