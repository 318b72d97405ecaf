"""Whether two titles tell one story. In doubt they do not: a wrong merge hides a story, a missed one repeats it."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from runner.nodes.rank import english
from runner.nodes.rank.words import Word, headline, is_english, is_korean, plain, words_of

_LEAST_SHARED_WORDS = 3
_LEAST_LIKENESS = 0.6
_LEAST_LIKENESS_IF_SHORT = 0.7
_LONGEST_ENDING = 3

_WELL_SUPPORTED, _ENOUGH_SHARED_WORDS = 5, 8
LEAST_COSINE = 0.6


class _Bar(NamedTuple):
    """How alike two English titles must be. The more words they share, the less."""

    least: float
    per_shared_word: float
    """For the logarithm of their count."""
    shared_number: float
    other_subject: float

    def is_met(self, score: float, difference: "_Difference") -> bool:
        one, other = difference.one, difference.other
        score += self.per_shared_word * math.log1p(min(difference.shared, _ENOUGH_SHARED_WORDS))
        score += self.shared_number * bool(one.numbers & other.numbers)
        score -= self.other_subject * (one.words[0] in difference.ours and other.words[0] in difference.theirs)
        return score >= self.least


# Chosen on the tuning pairs of benchmarks/merging.py.
_BY_WORDS = _Bar(least=1.3, per_shared_word=0.38, shared_number=0.05, other_subject=0.15)
_BY_MEANING = _Bar(least=1.04, per_shared_word=0.23, shared_number=0.05, other_subject=0.04)


class Title:
    __slots__ = ("asks", "english", "has_case", "keys", "numbers", "sides", "text", "weight", "words")

    def __init__(self, text: str, publisher: str = "") -> None:
        self.text = plain(headline(text, publisher))
        words = words_of(self.text)
        self.words = [] if all(word.generic for word in words) else words
        self.asks = text.rstrip().endswith(("?", "？", "؟"))
        self.english = is_english(self.text)
        # In Title Case, a capital does not mark a name.
        self.has_case = any(
            len(word) > 3 and word.islower() and word not in english.FILLER for word in self.text.split()
        )
        self.keys = frozenset(word.key for word in self.words)
        self.numbers = frozenset(word.stem for word in words if word.number)
        self.sides = _sides(self.text)
        self.weight = sum(word.weight for word in self.words)


def _sides(text: str) -> dict[int, int]:
    """For each question of `english.SIDES` that it answers, a bit for each answer."""
    sides: dict[int, int] = defaultdict(int)
    for word in re.findall(r"\w+", text.lower()):
        for question, side in english.SIDES.get(word, ()):
            sides[question] |= 1 << side
    return sides


def numbers_differ(one: Title, other: Title) -> bool:
    """A number that only one of them gives is a detail. 3.2 against 3.3 is another story."""
    return not (one.numbers <= other.numbers or other.numbers <= one.numbers)


def contradict(one: Title, other: Title) -> bool:
    """Whether they give other numbers, or other answers to one question, such as up and down."""
    answers = ((ours, other.sides[question]) for question, ours in one.sides.items() if question in other.sides)
    return numbers_differ(one, other) or any(ours | theirs not in (ours, theirs) for ours, theirs in answers)


def name_others(one: Title, other: Title) -> bool:
    """Whether they are about other countries, or differ by one name put for another."""
    difference = _Difference(one, other)
    return difference.both(lambda word: word.country) or difference.swaps_names(anywhere=False)


def likeness(one: Title, other: Title, cosine: float | None = None, *, strictly: bool = False) -> float:
    """Up to 1, and 0 for two stories. `cosine` says how close their meanings are, where that is known.

    `strictly` holds English to the rule for other languages, whose opposites are not known.
    """
    if cosine is None and 2 * len(one.keys & other.keys) < min(len(one.keys), len(other.keys)):
        return 0
    if cosine is not None and cosine < LEAST_COSINE and one.keys != other.keys:
        return 0
    if not one.words or not other.words or contradict(one, other):
        return 0
    difference = _Difference(one, other)
    if not difference.ours and not difference.theirs:
        return 1
    if difference.is_decisive() or difference.swaps_names(anywhere=cosine is None):
        return 0
    shared = difference.shared
    if cosine is not None:
        return cosine if _BY_MEANING.is_met(cosine, difference) else 0
    if shared < _LEAST_SHARED_WORDS:
        return 0
    score = 2 * shared / (one.weight + other.weight)
    if one.english and other.english and not strictly and _BY_WORDS.is_met(score, difference):
        return score
    if difference.blanks or difference.both(lambda word: word.name):
        return 0
    is_short = difference.ours and difference.theirs and shared < _LEAST_SHARED_WORDS + 1
    return score if score >= (_LEAST_LIKENESS_IF_SHORT if is_short else _LEAST_LIKENESS) else 0


class _Difference:
    """The words that each of two titles has alone."""

    def __init__(self, one: Title, other: Title) -> None:
        ours, theirs = _matched(one.words, other.words), _matched(other.words, one.words)
        _match_spellings(one.words, ours, other.words, theirs)
        _match_spellings(other.words, theirs, one.words, ours)
        self.one, self.other = one, other
        self.ours = [word for word, shared in zip(one.words, ours, strict=True) if not shared]
        self.theirs = [word for word, shared in zip(other.words, theirs, strict=True) if not shared]
        self.shared = (one.weight + other.weight - sum(word.weight for word in self.ours + self.theirs)) / 2
        our_gaps, their_gaps = _gaps(one.words, ours), _gaps(other.words, theirs)
        self.blanks = [(words, their_gaps[at]) for at, words in our_gaps.items() if at in their_gaps]

    def both(self, test: Callable[[Word], bool]) -> bool:
        return any(map(test, self.ours)) and any(map(test, self.theirs))

    def is_decisive(self) -> bool:
        return (
            self.one.asks != self.other.asks
            or any(word.decisive for word in self.ours + self.theirs)
            or self.both(lambda word: word.country)
            or _negates(self.ours, self.theirs)
            or _negates(self.theirs, self.ours)
        )

    def swaps_names(self, *, anywhere: bool) -> bool:
        """Whether they fill a blank with two names. Unless `anywhere`, that must be all that one of them adds."""
        for ours, theirs in self.blanks:
            # A country may stand for its capital, or for its leader.
            excused = self.shared >= _WELL_SUPPORTED and any(word.country for word in ours + theirs)
            counts = anywhere or ours == self.ours or theirs == self.theirs
            if counts and not excused and _are_names(ours, self.one) and _are_names(theirs, self.other):
                return True
        return False


def _negates(words: Sequence[Word], others: Sequence[Word]) -> bool:
    """As "unsafe" does "safe"."""
    negated = {prefix + other.stem for other in others if len(other.stem) > 2 for prefix in english.NEGATING_PREFIXES}
    return any(word.stem in negated for word in words)


def _are_names(words: Sequence[Word], title: Title) -> bool:
    return all(word.name for word in words) and (title.has_case or words[0] is title.words[0])


def _matched(words: Sequence[Word], others: Sequence[Word]) -> list[bool]:
    return [any(word.key == other.key and _same_word(word, other) for other in others) for word in words]


def _match_spellings(words: Sequence[Word], ours: list[bool], others: Sequence[Word], theirs: list[bool]) -> None:
    """Marks a word that the other title writes as two ("bail-out"), or spells out ("Supreme Court" for "SC")."""
    unmatched = {word.stem: at for at, word in enumerate(words) if not ours[at] and not word.number}
    for start, length in itertools.product(range(len(others)) if unmatched else (), (2, 3)):
        run = others[start : start + length]
        if len(run) < length or any(theirs[start : start + length]):
            continue
        at = unmatched.get("".join(word.stem for word in run))
        if at is None and all(word.name for word in run):
            at = unmatched.get("".join(word.stem[0] for word in run))
        if at is not None:
            ours[at], theirs[start : start + length] = True, [True] * length


def _same_word(one: Word, other: Word) -> bool:
    """They have the same key, and may differ in a short ending, as in a language with cases."""
    if one.stem == other.stem or is_korean(one.stem):
        return True
    common = max(len(one.key), len(one.stem) - _LONGEST_ENDING, len(other.stem) - _LONGEST_ENDING)
    return one.stem[:common] == other.stem[:common]


def _gaps(words: Sequence[Word], matched: Sequence[bool]) -> dict[tuple[str, str], list[Word]]:
    """Each run of unshared words, by its neighbours. A gap that both titles have is one blank filled in two ways."""
    gaps, before = {}, ""
    run: list[Word] = []
    for word, shared in zip(words, matched, strict=True):
        if not shared:
            run.append(word)
            continue
        if run:
            gaps[before, word.key] = run
        before, run = word.key, []
    return gaps | {(before, ""): run} if run else gaps
