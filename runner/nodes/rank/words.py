"""Takes a title apart into the words that carry its meaning, in any script."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from runner.content.relevance import terms
from runner.nodes.rank import english
from runner.nodes.rank.places import COUNTRIES

_LONGEST_TITLE = 300
_HAN, _KATAKANA, _HIRAGANA = "\u3400-\u9fff", "\u30a1-\u30fa\u30fc", "\u3040-\u309f"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
# To `re`, the vowel signs of Indic scripts are not letters.
_LETTER = rf"(?:[^\W\d_{_HAN}{_KATAKANA}{_HIRAGANA}{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff](?<!\d))"
_TOKEN = re.compile(
    rf"(?:(?<![^\W\d])[vV])?(?P<number>\d+(?:[.,]\d+)*)|(?P<han>[{_HAN}])|(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<word>[{_KATAKANA}]+|{_LETTER}+(?:\+\+|#(?!\d))?|%)"
)
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_POSSESSIVE, _INITIALS = re.compile(r"['’]s\b|(?<=n)['’](?=t\b)"), re.compile(r"\b(?:[A-Z]\.){2,}")
_PHRASE = re.compile(rf"(?i)\b(?:{'|'.join(f'({phrase})' for phrase in english.PHRASES.values())})\b")
_FOR_PHRASE = list(english.PHRASES)
_AMOUNT = re.compile(r"(?i)([$£€][\d.,]+)-?(m|bn?)\b")
_SCALES = {"m": "million", "b": "billion", "bn": "billion"}
_LABEL = re.compile(r"^(?:\[[^\]\d]{1,12}\]\s*|Show HN:\s*|(?i:exclusive-)?UPDATE \d+-)|\s*\[(?:pdf|video)\]$")
_PREFIX = re.compile(r"(?i:no|pro)-[A-Za-z]|[A-Z]\d")
_BYLINE = re.compile(r"(.+)\s([|–—-])\s(.+)")
_LATIN, _NOT_LATIN = re.compile("[A-Za-z]"), re.compile(r"[^\W\d_A-Za-z\u00c0-\u024f]")
_NEGATIONS = dict.fromkeys(
    ["nicht", "kein", "keine", "pas", "nao", "non", "ikke", "inte", "niet", "не", "ні", "لا", "لن", "नहीं"], "not"
) | dict.fromkeys("不未没沒", "not")


class Word(NamedTuple):
    stem: str
    key: str
    """The part that its other forms share."""
    weight: float = 1
    name: bool = False
    """Whether it is capitalised, and so may be one."""
    decisive: bool = False
    generic: bool = False
    number: bool = False
    country: bool = False


def headline(title: str, publisher: str = "") -> str:
    """Without its labels. `publisher` is text in which the site's own name may be found."""
    return _without_byline(_LABEL.sub("", title[:_LONGEST_TITLE]), publisher)


def plain(text: str) -> str:
    """Without accents, possessives or the dots of initials, and with one word for each known phrase."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), _POSSESSIVE.sub("", text))
    text = _AMOUNT.sub(lambda amount: f"{amount[1]} {_SCALES[amount[2].lower()]}", text)
    return _PHRASE.sub(lambda phrase: _FOR_PHRASE[(phrase.lastindex or 1) - 1], text)


def words_of(text: str) -> list[Word]:
    """Each word of a `plain` text once, in order."""
    return list({word.stem: word for word in _words(text)}.values())


def is_english(text: str) -> bool:
    """A guess. Text in the Latin alphabet is, unless it has more small words of other languages than of English."""
    if not text.isascii() and 4 * len(_NOT_LATIN.findall(text)) > len(_LATIN.findall(text)):
        return False
    words = (text[:1].lower() + text[1:]).split()
    return sum(word in english.FOREIGN for word in words) <= sum(word in english.FILLER for word in words) / 2


def _without_byline(title: str, publisher: str) -> str:
    if (parts := _BYLINE.fullmatch(title)) and len(parts[1]) > len(parts[3]) and not re.search(r"\d", parts[3]):
        first = parts[3].casefold().removeprefix("the ").split()[:1]
        if parts[2] == "|" or (first and len(first[0]) > 2 and first[0] in publisher.casefold()):
            return parts[1]
    return title


def _words(text: str) -> Iterator[Word]:
    for match in _TOKEN.finditer(text):
        if number := match["number"]:
            yield _number(number)
        elif character := match["han"]:
            yield _negation() if character in _NEGATIONS else Word(character, character, 0.5)
        elif run := match["unspaced"]:
            yield from (Word(run[at : at + 3], run[at : at + 3], 0.25) for at in range(max(1, len(run) - 2)))
        elif word := _word(match["word"]):
            # The "no" of "no-fly zone" and the "M" of "M23" are parts of other words.
            yield word._replace(decisive=False) if word.decisive and _PREFIX.match(text, match.start()) else word


def _negation() -> Word:
    return Word("not", "not", decisive=True)


def _number(written: str) -> Word:
    """`1,000` is 1000, and `3,2` and `3.2.0` are 3.2."""
    digits = "".join(str(unicodedata.decimal(character, character)) for character in written)
    value = re.sub(r"(\.0)+$", "", re.sub(r",(?=\d{3}(?!\d))", "", digits).replace(",", "."))
    return Word(value, value, generic=True, number=True)


@functools.lru_cache(65536)
def _word(written: str) -> Word | None:
    word = written.casefold()
    if word in english.FILLER:
        return None
    if country := COUNTRIES.get(word):
        return Word(country, country, name=True, country=True)
    common = _NEGATIONS.get(word) or english.ALIKE.get(word)
    word = common or word
    if word.isdecimal():
        return _number(word)
    stem = "".join(terms(word)) or word if word.isascii() and word.isalpha() else word
    return Word(
        stem,
        stem[: 2 if is_korean(stem) else 4],
        name=written != written.lower() and not common and word not in english.SIDES,
        decisive=word in english.DECISIVE or (len(written) == 1 and written.isascii() and written.isupper()),
        generic=word in english.GENERIC,
    )


def is_korean(word: str) -> bool:
    return "\uac00" <= word[0] <= "\ud7af"
