"""The check that needs no model: every number, date, name, quotation and link must be in the source.

Rounding may move a number by 5%, or by more after a word such as "about". A quotation must match word for word, apart
from case, punctuation and marked omissions. It misses a minus sign, an amount with no figure such as "doubled", and a
name that no capital marks. It objects to translated names, and knows number words and units best in English.
"""

import functools
import re
from collections.abc import Iterator
from urllib.parse import unquote

from runner.content.values import shorten
from runner.faithfulness.dates import Dates, Mentions
from runner.faithfulness.names import Names
from runner.faithfulness.numbers import Numbers
from runner.faithfulness.prose import URL, language_of, plain, unaccented, without_markup, words_of

MOST_REASONS = 10
"""Limit: A check of a text against its source gives up to {} reasons why it failed."""
_QUOTATION = re.compile(
    r"(?<![A-Za-z\d])\"([^\"\n]{1,2000})\"|(?<![\w'])'(?=[^\W\d])((?:[^'\n]|(?<=\w)'(?=\w)){1,500})'(?!\w)"
)
_OMISSION = re.compile(r"\.\.\.|\[[^\[\]]*\](?!\()")


def missing_facts(summary: str, source: str) -> list[str]:
    """Each as a sentence to revise by."""
    summary, source = plain(summary), plain(source)
    reasons = [
        *(f"The source does not give the {kind} {_shown(text)}." for kind, text in _missing(summary, source)),
        *(
            f"The source does not have the words {_shown(text)}, so they are no quotation."
            for text in _misquoted(summary, source)
        ),
    ]
    return list(dict.fromkeys(reasons))[:MOST_REASONS]


def _shown(text: str) -> str:
    return f'"{shorten(text, 120)}"'


def _missing(summary: str, source: str) -> Iterator[tuple[str, str]]:
    # A Markdown link spells the parentheses in an address with escapes.
    escaped = source.replace("(", "%28").replace(")", "%29")
    links = set(map(_address, [*URL.findall(source), *URL.findall(escaped)]))
    yield from (("link", url.rstrip(".,;:!?'*")) for url in URL.findall(summary) if _address(url) not in links)
    summary, prose = without_markup(summary), URL.sub(" ", source).replace("*", "")
    source_language = language_of(prose)
    language = language_of(summary) or source_language

    given = Mentions(unaccented(prose), source_language)
    dates = Dates(given)
    numbers = Numbers(given.rest, source_language, dates.numbers)
    # Folding may change a text's length, so keep where each character came from.
    letters = [_fold(character) for character in summary]
    origins = [place for place, folded in enumerate(letters) for _ in folded]
    stated = Mentions("".join(letters), language)
    for kind, spans in (
        ("date or time", dates.missing(stated, numbers)),
        ("number", numbers.missing(stated.rest, language)),
    ):
        yield from ((kind, summary[origins[start] : origins[end - 1] + 1]) for start, end in spans)

    rest = list(summary)
    for start, end in (
        *(span for span, _ in (*stated.dates, *stated.times, *stated.weekdays)),
        *Numbers.spans(stated.rest, language),
    ):
        for place in origins[start:end]:
            rest[place] = "0"
    yield from (("name", name) for name in Names(source).missing("".join(rest), language))


_fold = functools.lru_cache(maxsize=4096)(unaccented)


def _address(url: str) -> str:
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", unquote(url.partition("#")[0]).lower()).rstrip("/.,;:!?'*")


def _misquoted(summary: str, source: str) -> Iterator[str]:
    said = f" {' '.join(words_of(source))} "
    for quotation in dict.fromkeys(double or single for double, single in _QUOTATION.findall(summary)):
        parts = (words_of(URL.sub("", part)) for part in _OMISSION.split(quotation))
        if any(words and f" {' '.join(words)} " not in said for words in parts):
            yield quotation
