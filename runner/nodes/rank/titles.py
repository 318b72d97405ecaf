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


class Evidence(NamedTuple):
    """What speaks for and against two English titles being one story."""

    closeness: float
    """Their cosine, or else how much of their spelling they share."""
    shared_words: float
    """The logarithm of their count."""
    shared_number: float
    other_subject: float

    def weighed(self, weights: "Evidence") -> float:
        return sum(value * weight for value, weight in zip(self, weights, strict=True))


# From `benchmarks/merging.py --fit`. The bar is stricter than the pairs ask for, as the word lists were made from them.
_BY_WORDS, _LEAST_BY_WORDS = Evidence(6.31, 6.11, 1.25, -1.27), 14.05
# Chosen on the same pairs. Fitted weights do no better.
_BY_MEANING, _LEAST_BY_MEANING = Evidence(1, 0.23, 0.05, -0.04), 1.04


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
    difference = _compare(one, other, cosine)
    if difference is None:
        return 0
    if not difference.ours and not difference.theirs:
        return 1
    if cosine is not None:
        return cosine if difference.evidence(cosine).weighed(_BY_MEANING) >= _LEAST_BY_MEANING else 0
    score = 2 * difference.shared / (one.weight + other.weight)
    if one.english and other.english and not strictly:
        if difference.evidence(_shared_spelling(one, other)).weighed(_BY_WORDS) >= _LEAST_BY_WORDS:
            return score
        if difference.ours and difference.theirs:
            return 0
    if difference.blanks or difference.both(lambda word: word.name):
        return 0
    is_short = difference.ours and difference.theirs and difference.shared < _LEAST_SHARED_WORDS + 1
    return score if score >= (_LEAST_LIKENESS_IF_SHORT if is_short else _LEAST_LIKENESS) else 0


def evidence_by_words(one: Title, other: Title) -> Evidence | None:
    """What `likeness` weighs when it has no cosine, to fit the weights on. None if a rule decides."""
    difference = _compare(one, other, None)
    if difference and (difference.ours or difference.theirs) and one.english and other.english:
        return difference.evidence(_shared_spelling(one, other))
    return None


def _compare(one: Title, other: Title, cosine: float | None) -> "_Difference | None":
    """None if a rule keeps them apart."""
    if cosine is None and 2 * len(one.keys & other.keys) < min(len(one.keys), len(other.keys)):
        return None
    if cosine is not None and cosine < LEAST_COSINE and one.keys != other.keys:
        return None
    if not one.words or not other.words or contradict(one, other):
        return None
    difference = _Difference(one, other)
    if not difference.ours and not difference.theirs:
        return difference
    if difference.is_decisive() or difference.swaps_names(anywhere=cosine is None):
        return None
    return None if cosine is None and difference.shared < _LEAST_SHARED_WORDS else difference


def _shared_spelling(one: Title, other: Title) -> float:
    """The share of the shorter title's runs of three characters that the other has. It needs no word list."""
    texts = (" ".join(["", *re.findall(r"\w+", title.text.lower()), ""]) for title in (one, other))
    ours, theirs = ({text[at : at + 3] for at in range(len(text) - 2)} for text in texts)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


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

    def evidence(self, closeness: float) -> Evidence:
        return Evidence(
            closeness,
            shared_words=math.log1p(min(self.shared, _ENOUGH_SHARED_WORDS)),
            shared_number=bool(self.one.numbers & self.other.numbers),
            other_subject=self.one.words[0] in self.ours and self.other.words[0] in self.theirs,
        )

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
        """Whether they fill a blank with two names, and that is all that one of them adds.

        With `anywhere`, both may add more, even after the name: "OpenGate router" and "Keyhold server".
        """
        end = 1 if anywhere else None
        for ours, theirs in self.blanks:
            # A country may stand for its capital, or for its leader.
            excused = self.shared >= _WELL_SUPPORTED and any(word.country for word in ours + theirs)
            counts = anywhere or ours == self.ours or theirs == self.theirs
            if counts and not excused and _are_names(ours[:end], self.one) and _are_names(theirs[:end], self.other):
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
