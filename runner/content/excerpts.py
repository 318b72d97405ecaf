"""An answer as plain passages, and the few words of them that show why a search found it."""

import itertools
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator

from runner.content.search_terms import LETTER, decode_addresses, fold, fold_character, query_parts
from runner.content.values import Value

_BEFORE, _LENGTH = 50, 160
_LETTER, _DIGIT, _DECIMAL = re.compile(LETTER), re.compile(r"\d"), re.compile(r"\d+(?:[.,]\d+)+")
_STRETCH = re.compile(r"\S.{0,1000}(?!\S)|\S{1000}")
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\[\]]){0,1000})\]\(([^\s()]{1,2000})\)")
_LINE_MARKER = re.compile(r"^ *(?:#{1,6}|[-*>]|[0-9]{1,9}\.) +", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3})([^\s*](?:\\.|[^\\*\n]){0,1000})\1(?!\w)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def plain(answer: str) -> str:
    """Markdown without its marks, or JSON without its quotes and escapes. The addresses of links come last."""
    if answer.startswith(("{", "[")):
        try:
            return decode_addresses("\n".join(_lines_of(json.loads(answer, parse_float=str, parse_int=str))))
        except (ValueError, RecursionError):
            pass  # Markdown that opens with a link
    addresses = [match[2] for match in _LINK.finditer(answer)]
    text = _EMPHASIS.sub(r"\2", _LINE_MARKER.sub("", _LINK.sub(r"\1", answer)))
    return decode_addresses("\n".join([_ESCAPE.sub(r"\1", text), *addresses]))


def _lines_of(value: Value, name: str = "") -> Iterator[str]:
    if isinstance(value, dict | list):
        yield name
        for key, inner in value.items() if isinstance(value, dict) else (("", inner) for inner in value):
            yield from _lines_of(inner, key and f"{key}: ")
    else:
        yield name + (value if isinstance(value, str) else json.dumps(value))


class Highlighter:
    def __init__(self, query: str) -> None:
        self._parts = query_parts(query)

    def excerpt(self, texts: Iterable[str]) -> str:
        """One line, from the first passage that has the most of the words."""
        best, most = "", -1
        for passage in (match[0] for text in texts for match in _STRETCH.finditer(text)):
            folded = fold(passage)
            count = sum(part in folded and any(_spans(part, folded)) for part in self._parts)
            if count > most:
                best, most = passage, count
            if most == len(self._parts):
                break
        best = " ".join(unicodedata.normalize("NFC", best).split())
        if len(best) <= _LENGTH:
            return best
        first = min(self._places(best), default=0)
        start = max(0, first - _BEFORE)
        start = start and (best.find(" ", start, first) + 1 or start)
        end = start + _LENGTH
        if end < len(best) and (space := best.rfind(" ", end - 20, end)) > 0:
            end = space
        return "…" * (start > 0) + best[start:end] + "…" * (end < len(best))

    def pieces(self, text: str) -> list[tuple[str, bool]]:
        """The whole text, each piece with whether it was searched for."""
        groups = itertools.groupby(range(len(text)), self._places(text).__contains__)
        return [("".join(text[place] for place in places), found) for found, places in groups]

    def _places(self, text: str) -> set[int]:
        """Of the characters that match."""
        folded = list(map(fold_character, text))
        joined = "".join(folded)
        in_step = len(joined) == len(text) and all(folded)
        origins = range(len(text)) if in_step else [place for place, some in enumerate(folded) for _ in some]
        spans = (span for part in self._parts for span in _spans(part, joined))
        return {place for start, end in spans for place in origins[start:end]}


def _spans(part: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where it stands as a whole word. A number such as 1.2 may touch letters."""
    joined = _DIGIT if _DECIMAL.fullmatch(part) else _LETTER
    start = -1
    while (start := folded.find(part, start + 1)) >= 0:
        end = start + len(part)
        if not any(
            place > 0 and joined.match(folded, place - 1) and joined.match(folded, place) for place in (start, end)
        ):
            yield start, end
