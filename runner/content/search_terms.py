"""Cuts text into the terms that a search compares. Each database has its own rules for that, so neither's are used.

A term holds no ASCII but letters and digits, so no index cuts it again and no query language reads it as syntax.
The terms are stored: a change to how they are made needs a migration that indexes the runs again.
"""

import functools
import itertools
import re
import string
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from runner.content.items import digest

_LONGEST_TERM = 40
_LONGEST_GRAM = 3
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, and Korean joins its particles to the word.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    "\U00020000-\U000323af"
)
LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # `\w` lacks the vowel signs of India's scripts
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|(?P<stem>(?:{LETTER}|(?<=\d)[.,](?=\d))+)(?P<sign>\+\+|[+#](?!\w)|(?<=\d)%)?"
)
_DECIMAL = re.compile(r"(?<!\d)\d+(?:[.,]\d+)+")
_PUNCTUATION = re.compile(rf"(?:(?!{LETTER})[^\s{_UNSPACED}])+")
# Folding leaves no full-width form in a text, so these stand for the ASCII ones without clashing.
_FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in string.punctuation}
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")


@functools.lru_cache(65536)
def fold_character(character: str) -> str:
    """Without case or accent. It may become several characters, or none."""
    kind = unicodedata.category(character)
    if kind in ("Cc", "Cs") or character == "\u200b":
        return " "
    if kind in ("Cf", "So"):  # a soft hyphen is no part of its word, and neither is the TM of a trademark
        return "" if kind == "Cf" else character
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()))
    return unicodedata.normalize("NFC", bare.translate(_PLAIN))


def fold(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.lower()
    text = unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", text.translate({ord(one): fold_character(one) for one in set(text)}))


def decode_addresses(text: str) -> str:
    """So that the words in `/wiki/Troms%C3%B8` read as words."""
    if "%" not in text:
        return text
    return re.sub(r"\S+", lambda word: unquote(word[0]) if "/" in word[0] else word[0], text)


def text_terms(text: str) -> set[str]:
    """All that a text can be found by."""
    return set(map(_term, {part for word in set(fold(text).split()) for part in _parts_of_text(word)}))


def query_terms(query: str) -> set[str]:
    """A text matches if it has them all."""
    return set(map(_term, query_parts(query, with_pairs=True)))


def query_parts(query: str, *, with_pairs: bool = False) -> set[str]:
    """Punctuation around the words is passed over, unless there are no words."""
    words = fold(decode_addresses(query)).split()
    parts = {symbol for word in words for symbol in word if unicodedata.category(symbol) == "So"}
    for word in words:
        for match in _WORD.finditer(word):
            parts.update(_grams(match[0], min(len(match[0]), _LONGEST_GRAM)) if match["unspaced"] else [match[0]])
        parts.update(_pairs(word) if with_pairs else ())
    return parts or set(words)


def tag(name: str, value: object) -> str:
    """A term that no text has."""
    return f"\uff20{digest(f'{name}={value}')[:16]}"


def _parts_of_text(word: str) -> Iterator[str]:
    if word.isascii() and word.isalnum():
        yield word
        return
    for unspaced, stem, sign in set(_WORD.findall(word)):
        if unspaced:
            for size in range(1, _LONGEST_GRAM + 1):
                yield from _grams(unspaced, size)
        else:
            yield from (stem, stem + sign, *_DECIMAL.findall(stem))  # v1.2 is found by 1.2
    yield from _pairs(word)
    for marks in set(_PUNCTUATION.findall(word)):
        yield from {marks, *marks}


def _pairs(word: str) -> Iterator[str]:
    """Of the parts that punctuation joins, so that `x-ray` does not find a text with an X and a ray."""
    stems = [stem for _, stem, _ in _WORD.findall(word)]
    return (f"{one}_{other}" for one, other in set(itertools.pairwise(stems)) if one and other)


def _grams(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))


def _term(part: str) -> str:
    if len(part) > _LONGEST_TERM:
        return tag("long", part)
    return part if part.isalnum() else part.translate(_FULL_WIDTH)
