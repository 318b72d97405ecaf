"""Two texts in columns, with the lines that they share level with each other."""

import difflib
import itertools
import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from runner.content.text import printable


def aligned(old: Sequence[str], new: Sequence[str], width: int) -> Iterator[tuple[str, str, str]]:
    """Each row's left, mark and right. The marks are those of `diff -y`: `|` changed, `<` only old, `>` only new."""
    for change, *bounds in difflib.SequenceMatcher(None, old, new).get_opcodes():
        for left, right in itertools.zip_longest(old[bounds[0] : bounds[1]], new[bounds[2] : bounds[3]]):
            mark = " " if change == "equal" else "<" if right is None else ">" if left is None else "|"
            for parts in itertools.zip_longest(_wrapped(left or "", width), _wrapped(right or "", width), fillvalue=""):
                yield parts[0], mark, parts[1]


def _wrapped(text: str, width: int) -> list[str]:
    """At spaces, and anywhere in a word that no row can hold."""
    rows, used = [""], 0
    for word in re.findall(r" +|[^ ]+", printable(text)):
        for piece in [word] if cell_len(word) <= width else word:
            if used + cell_len(piece) > width and not piece.isspace():
                rows.append("")
                used = 0
            rows[-1] += piece
            used += cell_len(piece)
    return [row.rstrip() for row in rows]
