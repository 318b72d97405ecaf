"""Two texts in columns, with the lines that they share level with each other."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from runner.content.text import printable


def aligned(old: Sequence[str], new: Sequence[str], width: int) -> Iterator[tuple[str, str, str]]:
    """Each row's left, mark and right. The marks are those of `diff -y`: `|` changed, `<` only old, `>` only new."""
    for change, *bounds in difflib.SequenceMatcher(None, old, new).get_opcodes():
        for left, right in itertools.zip_longest(old[bounds[0] : bounds[1]], new[bounds[2] : bounds[3]]):
            mark = " " if change == "equal" else "<" if right is None else ">" if left is None else "|"
            for parts in itertools.zip_longest(_wrapped(left or "", width), _wrapped(right or "", width), fillvalue=""):
                yield parts[0], mark, parts[1]


def cells(text: str) -> int:
    """How wide it prints."""
    if text.isascii():
        return len(text)
    spacing = (one for one in text if unicodedata.category(one) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in spacing)


def _wrapped(text: str, width: int) -> list[str]:
    """At spaces, and anywhere in a word that no row can hold."""
    rows, used = [""], 0
    for word in re.findall(r" +|[^ ]+", printable(text)):
        for piece in [word] if cells(word) <= width else word:
            if used + cells(piece) > width and not piece.isspace():
                rows.append("")
                used = 0
            rows[-1] += piece
            used += cells(piece)
    return [row.rstrip() for row in rows]
