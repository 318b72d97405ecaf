"""A diagram as a Mermaid flowchart. No text from a file is ever syntax: ids are numbers, and labels are escaped."""

import re
from collections.abc import Iterable

from runner.content.text import printable
from runner.content.values import shorten
from runner.kinds.node import Shape
from runner.render.diagram import Arrow, Box, Diagram, Mark

# Mermaid's default limits, which GitHub keeps.
MAX_EDGES, MAX_CHARACTERS = 500, 50_000
"""Limit: GitHub does not draw a Mermaid diagram with more than {} edges or {MAX_CHARACTERS} characters."""
_LONGEST_LINE = 80
_BRACKETS: dict[Shape, tuple[str, str]] = {
    "end": ("([", "])"),
    "step": ("[", "]"),
    "choice": ("{{", "}}"),
    "mount": ("[[", "]]"),
}
# All but plain words. Mermaid also reads `direction TB` and `style:#...;` inside quotes.
_SPECIAL = re.compile(r"[^\w .,/()'→…:-]|(?<![^\W_])_|_(?![^\W_])|:(?! )|(?<=direction) ")
# It finds mathematics, icons, entities and its own placeholders even when escaped, so a word joiner splits them.
_SPLIT = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=ﬂ)(?=°)|(?<=¶)(?=ß)|(?<=&)(?=#?\w+;)")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


# A marked box sets its text colour too, so it reads the same on a light page and a dark one.
_TEXT_COLOUR = "#1f2328"
_GREEN, _RED, _AMBER = ("#d3f5db", "#2da44e"), ("#ffe0de", "#e5484d"), ("#fff1b8", "#bf8700")  # fill, stroke
_COLOURS: dict[Mark, tuple[str, str]] = {
    "added": _GREEN,
    "removed": _RED,
    "changed": _AMBER,
    "ran": _GREEN,
    "failed": _RED,
    "waiting": _AMBER,
}


def as_mermaid(diagram: Diagram) -> str:
    ids = {box.name: f"n{number}" for number, box in enumerate(diagram.boxes)}
    lines = [_box(ids[box.name], box) for box in diagram.boxes]
    lines += [f"{ids[arrow.source]} {_arrow(arrow)} {ids[arrow.target]}" for arrow in diagram.arrows]
    for mark, (fill, stroke) in _COLOURS.items():
        line = f"stroke:{stroke},stroke-width:2px" + (",stroke-dasharray:4 3" if mark == "removed" else "")
        if boxes := [ids[box.name] for box in diagram.boxes if box.mark == mark]:
            lines += [f"classDef {mark} fill:{fill},color:{_TEXT_COLOUR},{line}", f"class {','.join(boxes)} {mark}"]
        if arrows := [str(number) for number, arrow in enumerate(diagram.arrows) if arrow.mark == mark]:
            lines.append(f"linkStyle {','.join(arrows)} {line}")
    return "\n  ".join(["flowchart TD", *lines]) + "\n"


def fits_github(diagram: Diagram) -> bool:
    return len(diagram.arrows) <= MAX_EDGES and len(as_mermaid(diagram)) <= MAX_CHARACTERS


def _box(key: str, box: Box) -> str:
    opening, closing = _BRACKETS[box.shape]
    kind, *facts = box.lines
    kind += f" ({box.mark})" if box.mark else ""  # colour alone is lost on some readers
    return f'{key}{opening}"<b>{_label([box.name])}</b><br>{_label([kind, *facts])}"{closing}'


def _arrow(arrow: Arrow) -> str:
    lines = [*arrow.lines, *([f"({arrow.mark})"] if arrow.mark in ("added", "removed") else [])]
    return ("-.->" if arrow.loop else "-->") + (f'|"{_label(lines)}"|' if lines else "")


def _label(lines: Iterable[str]) -> str:
    plain = (_SPLIT.sub("\u2060", _REORDERING.sub("\ufffd", printable(shorten(line, _LONGEST_LINE)))) for line in lines)
    return "<br>".join(_SPECIAL.sub(lambda match: f"#{ord(match[0])};", line) for line in plain)
