"""Tables for where none can be drawn: as columns in a fixed-width font, or else a line for each row."""

from dataclasses import dataclass
from itertools import takewhile

from markdown_it.token import Token
from rich.cells import cell_len

from runner.content.html import words

_GUTTER = "  "
Cell = list[Token]


@dataclass(frozen=True)
class Table:
    rows: list[list[Cell]]
    """The head comes first."""
    to_the_right: list[bool]

    @classmethod
    def at(cls, tokens: list[Token], start: int) -> "Table":
        rows: list[list[Cell]] = []
        to_the_right = []
        for token in takewhile(lambda one: one.type != "table_close", (tokens[n] for n in range(start, len(tokens)))):
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "th_open":
                to_the_right.append(token.attrs.get("align") == "right")
            elif token.type == "inline":
                rows[-1].append(token.children or [])
        return cls(rows, to_the_right)

    def in_columns(self, widest: int) -> list[str]:
        """The head with its rule, then each row. Nothing if it is too wide, or has a link that would be lost."""
        texts = [[words(cell) for cell in row] for row in self.rows]
        widths = [max(1, *map(cell_len, column)) for column in zip(*texts, strict=True)]
        has_link = any(token.type == "link_open" for row in self.rows for cell in row for token in cell)
        if has_link or sum(widths) + len(_GUTTER) * (len(widths) - 1) > widest:
            return []

        def padded(text: str, width: int, right: bool) -> str:
            room = " " * (width - cell_len(text))
            return room + text if right else text + room

        head, *body = (_GUTTER.join(map(padded, row, widths, self.to_the_right)).rstrip() for row in texts)
        return [f"{head}\n{_GUTTER.join('-' * width for width in widths)}", *body]

    def labelled(self) -> list[list[Token]]:
        """Each row with its columns' names, so that it can be read when it wraps or is in another part."""
        head, *body = self.rows
        names = [f"{name}: " if (name := words(cell)) else "" for cell in head]
        lines = []
        for row in body or [[[] for _ in head]]:
            line: list[Token] = []
            for name, cell in zip(names, row, strict=True):
                if words(cell) or not body:
                    shown = cell if line else [Token("strong_open", "strong", 1), *cell, _END_OF_BOLD]
                    line += [Token("text", "", 0, content=f" · {name}" if line else name), *shown]
            lines.append(line)
        return lines


_END_OF_BOLD = Token("strong_close", "strong", -1)
