"""Markdown in a terminal. An address is never broken across lines, so that it can be clicked and copied."""

import re

from markdown_it.token import Token
from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segment, Segments

_WIDEST = 100
_ADDRESS = re.compile(r"https?://[!-~]+")
# Rich folds what does not fit. So it lays out a shorter stand-in for each address: one private-use character, repeated.
_FIRST_STAND_IN = 0xF0000
_STAND_IN = re.compile("([\U000f0000-\U0010fffd])\\1*")


def print_markdown(text: str) -> None:
    console, markdown = Console(), Markdown(_STAND_IN.sub("\ufffd", text), hyperlinks=False)
    width = min(console.width, _WIDEST)
    addresses = _take_addresses(markdown.parsed, longest=max(1, width * 3 // 4))

    def restore(segment: Segment) -> Segment:
        # A narrow column folds even a stand-in. Its first piece gets the address.
        return segment._replace(text=_STAND_IN.sub(lambda piece: addresses.pop(piece[1], ""), segment.text))

    for line in console.render_lines(markdown, console.options.update(width=width), pad=False):
        console.print(Segments([*map(restore, _unpadded(line)), Segment.line()]), crop=False)


def _take_addresses(blocks: list[Token], longest: int) -> dict[str, str]:
    """Puts a stand-in in the place of each, and gives them by its character."""
    taken: dict[str, str] = {}

    def stand_in(address: re.Match[str]) -> str:
        character = chr(_FIRST_STAND_IN + len(taken))
        if not _STAND_IN.match(character):  # none is left
            return address[0]
        taken[character] = address[0]
        return character * min(len(address[0]), longest)

    for token in (child for block in blocks for child in block.children or ()):
        if token.type == "link_open":
            token.attrs["href"] = _ADDRESS.sub(stand_in, str(token.attrs["href"]))
        else:
            token.content = _ADDRESS.sub(stand_in, token.content)
    return taken


def _unpadded(line: list[Segment]) -> list[Segment]:
    """After a long address the padding would spill onto a line of its own. A code block keeps its background."""
    while line and not line[-1].text.strip() and not (line[-1].style and line[-1].style.bgcolor):
        line = line[:-1]
    return line
