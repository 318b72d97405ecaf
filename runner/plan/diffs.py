"""Line diffs that are safe to show."""

import difflib
import unicodedata
from collections.abc import Callable, Iterator

from runner.plan.model import Difference, Edit, Part

MAX_LINES = 10_000
"""Limit: A plan lists a changed file of more than {} lines without showing its diff."""
_CONTEXT = 2
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")


def edit_of(before: object, after: object) -> Edit:
    return "added" if before is None else "removed" if after is None else "changed"


def visible(text: str) -> str:
    """Characters that print as nothing can carry words to a model, or drive a terminal, so they are spelled out."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character) in _INVISIBLE and character != "\t" else character
        for character in text
    )


def text_difference(
    part: Part, name: str, before: str | None, after: str | None, mask: Callable[[str], str]
) -> Difference:
    change, old, new = edit_of(before, after), _lines(before), _lines(after)
    if max(len(old), len(new)) > MAX_LINES:
        return Difference(change, part, name, note=f"over {MAX_LINES:,} lines, so not shown")
    if old == new:
        return Difference(change, part, name, note="only the last line break" if change == "changed" else "empty")
    # The real lines are compared and the masked ones shown, so a replaced credential still shows as a change.
    return Difference(
        change, part, name, diff=tuple(_diff(old, new, *(_lines(mask(t or "")) for t in (before, after))))
    )


def _lines(text: str | None) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _diff(old: list[str], new: list[str], old_shown: list[str], new_shown: list[str]) -> Iterator[str]:
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        if first := group[0][3]:
            yield f"@@ line {first + 1} @@"
        for tag, old_start, old_end, new_start, new_end in group:
            if tag != "equal":
                yield from (f"- {visible(line)}" for line in old_shown[old_start:old_end])
            yield from (f"{' ' if tag == 'equal' else '+'} {visible(line)}" for line in new_shown[new_start:new_end])
