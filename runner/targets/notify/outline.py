"""Parsed Markdown as a flat run of pieces, any stretch of which can be written out with its markup whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import takewhile

from markdown_it.token import Token

from runner.content.html import words
from runner.targets.notify.tables import Table

_WORD = re.compile(r"[^\s。！？]{1,5000}[。！？]*\s*|[\s。！？]+")  # bounded, or a huge word is slow to split
_DEEPEST_INDENT = 4
_RULE = "———"


class Seam(IntEnum):
    """How good a place is for a cut."""

    UNDER_TABLE_HEAD = -1
    LETTER = 0
    STYLED_WORD = 1
    WORD = 2
    LINE = 3
    UNDER_HEADING = 4
    INNER_PARAGRAPH = 5
    PARAGRAPH = 6


@dataclass(frozen=True, eq=False)
class Line:
    """Its pieces share this very object."""

    spaced: bool = False
    """Whether a blank line comes before it."""
    indent: str = ""
    marker: str = ""
    """`-` or a number such as `1.`, if it opens a list item."""
    quoted: bool = False
    heading: int = 0
    code: bool = False
    table_head: str = ""
    """For a row in columns: what to repeat above it, if it opens a part."""


@dataclass(frozen=True)
class Piece:
    """A word with the space after it, or a whole link, or a line of code."""

    text: str
    line: Line
    seam: Seam = Seam.WORD
    """Of the place before it."""
    styles: frozenset[str] = frozenset()
    """Of `strong`, `em`, `s` and `code`."""
    url: str = ""
    opens_line: bool = False


def outline(tokens: list[Token], title: str = "", table_width: int = 0) -> list[Piece]:
    """`title` comes first as a heading, unless the text opens with the same words."""
    if title and not opens_with(tokens, title):
        text = Token("inline", "", 0, children=[Token("text", "", 0, content=title)])
        tokens = [Token("heading_open", "h1", 1), text, Token("heading_close", "h1", -1), *tokens]
    pieces: list[Piece] = []
    for line, seam, content in _blocks(tokens):
        if pieces and (pieces[-1].line.heading or pieces[-1].text == _RULE):
            seam = min(seam, Seam.UNDER_HEADING)
        if isinstance(content, Table):
            pieces += _table(content, line, seam, table_width)
            continue
        for found in _code(content, line) if isinstance(content, str) else _prose(content, line):
            pieces += _opening_a_line(found, seam)
            seam = Seam.LINE
    return pieces


def opens_with(tokens: list[Token], title: str) -> bool:
    return bool(tokens) and tokens[0].type == "heading_open" and words(tokens[1].children or []) == title


def in_words(piece: Piece) -> list[Piece]:
    seam = Seam.STYLED_WORD if piece.styles else Seam.WORD
    return cut_up(piece, _WORD.findall(piece.text), seam)


def cut_up(piece: Piece, texts: list[str], seam: Seam) -> list[Piece]:
    return [
        replace(piece, text=text, seam=seam, opens_line=False) if index else replace(piece, text=text)
        for index, text in enumerate(texts)
    ]


def _blocks(tokens: list[Token]) -> Iterator[tuple[Line, Seam, list[Token] | str | Table]]:
    """Each paragraph and heading with its inline tokens, each code block with its text, and each table."""
    items: list[str] = []
    marker, quotes, spaced = "", 0, False
    for index, token in enumerate(tokens):
        content: list[Token] | str | Table | None = None
        spaced |= token.level == 0
        if token.type == "list_item_open":
            marker = f"{token.info}." if token.info else "-"
            items.append(marker)
        elif token.type == "list_item_close":
            if marker and marker != "-":  # "2027." on a line of its own is an empty item
                content, marker = [Token("text", "", 0, content=marker)], ""
            items.pop()
        elif token.tag == "blockquote":
            quotes += token.nesting
        elif token.type in ("paragraph_open", "heading_open"):
            content = tokens[index + 1].children or []
            spaced |= not token.hidden
        elif token.type in ("fence", "code_block"):
            content, spaced = token.content, True
        elif token.type == "hr":
            content = [Token("text", "", 0, content=_RULE)]
        elif token.type == "table_open":
            content, spaced = Table.at(tokens, index), True
        if content is None:
            continue
        outer = items[:-1] if marker else items
        indent = "".join(" " * (len(item) + 1) for item in outer[:_DEEPEST_INDENT])
        heading = int(token.tag[1]) if token.type == "heading_open" else 0
        seam = Seam.INNER_PARAGRAPH if outer else Seam.PARAGRAPH
        yield Line(spaced, indent, marker, quotes > 0, heading), seam, content
        marker, spaced = "", False


def _opening_a_line(pieces: list[Piece], seam: Seam) -> list[Piece]:
    return [replace(pieces[0], seam=seam, opens_line=True), *pieces[1:]]


def _table(table: Table, first: Line, seam: Seam, width: int) -> Iterator[Piece]:
    if columns := table.in_columns(width):
        head, *rows = columns
        yield Piece(head, Line(spaced=True, code=True), seam, opens_line=True)
        for index, row in enumerate(rows):
            above = Seam.INNER_PARAGRAPH if index else Seam.UNDER_TABLE_HEAD
            yield Piece(row, Line(code=True, table_head=head), above, opens_line=True)
        return
    for index, tokens in enumerate(table.labelled()):
        for found in _prose(tokens, replace(first, spaced=not index, marker="-")):
            yield from _opening_a_line(found, Seam.INNER_PARAGRAPH if index else seam)


def _code(content: str, first: Line) -> Iterator[list[Piece]]:
    for index, text in enumerate(content.strip("\n").split("\n") if content.strip() else []):
        yield [Piece(text, Line(spaced=first.spaced and not index, code=True))]


def _prose(tokens: list[Token], line: Line) -> Iterator[list[Piece]]:
    """The pieces of each line that has any."""
    pieces: list[Piece] = []
    styles: list[str] = []
    rest = iter(tokens)
    for token in rest:
        seam = Seam.STYLED_WORD if styles and pieces and pieces[-1].styles else Seam.WORD
        piece = Piece(token.content.replace("\n", " ").replace("\r", " "), line, seam, frozenset(styles))
        if token.type == "link_open":
            url = str(token.attrs["href"])
            label = " ".join(words(list(takewhile(lambda inner: inner.type != "link_close", rest))).split())
            pieces.append(replace(piece, text=url if token.info == "auto" else label or url, url=url))
        elif token.type == "code_inline":
            pieces.append(replace(piece, styles=frozenset({"code"})))
        elif token.tag == "br":
            yield from [pieces] if pieces else []
            indent = line.indent + " " * (len(line.marker) + 1 if line.marker else 0)
            pieces, line = [], replace(line, spaced=False, indent=indent, marker="")
        elif token.nesting > 0:
            styles.append(token.tag)
        elif token.nesting < 0:
            styles.pop()
        else:
            pieces += in_words(piece)
    yield from [pieces] if pieces else []
