"""Whether two titles tell one story. In doubt they do not: a wrong merge hides a story, a missed one repeats it."""

from collections.abc import Sequence

from runner.nodes.rank.words import Word, is_korean, words_of

_LEAST_SHARED_WORDS = 3
_LEAST_LIKENESS = 0.6
_LEAST_LIKENESS_IF_SHORT = 0.7
_LONGEST_ENDING = 3


class Title:
    __slots__ = ("asks", "keys", "numbers", "weight", "words")

    def __init__(self, text: str, publisher: str = "") -> None:
        words = words_of(text, publisher)
        self.words = [] if all(word.generic for word in words) else words
        self.asks = text.rstrip().endswith(("?", "？", "؟"))
        self.keys = frozenset(word.key for word in self.words)
        self.numbers = frozenset(word.stem for word in words if word.number)
        self.weight = sum(word.weight for word in self.words)


def numbers_differ(one: Title, other: Title) -> bool:
    """A number that only one of them gives is a detail. 3.2 against 3.3 is another story."""
    return not (one.numbers <= other.numbers or other.numbers <= one.numbers)


def likeness(one: Title, other: Title) -> float:
    """Up to 1, and 0 for two stories."""
    if 2 * len(one.keys & other.keys) < min(len(one.keys), len(other.keys)) or numbers_differ(one, other):
        return 0
    ours, theirs = _matched(one.words, other.words), _matched(other.words, one.words)
    only_ours = [word for word, shared in zip(one.words, ours, strict=True) if not shared]
    only_theirs = [word for word, shared in zip(other.words, theirs, strict=True) if not shared]
    if not only_ours and not only_theirs:
        return 1 if one.words else 0
    shared = (one.weight + other.weight - sum(word.weight for word in only_ours + only_theirs)) / 2
    score = 2 * shared / (one.weight + other.weight)
    if shared < _LEAST_SHARED_WORDS or score < _LEAST_LIKENESS:
        return 0
    if only_ours and only_theirs and shared < _LEAST_SHARED_WORDS + 1 and score < _LEAST_LIKENESS_IF_SHORT:
        return 0
    if one.asks != other.asks or any(word.decisive for word in only_ours + only_theirs):
        return 0
    if any(word.name for word in only_ours) and any(word.name for word in only_theirs):
        return 0
    return 0 if _gaps(one.words, ours) & _gaps(other.words, theirs) else score


def _matched(words: Sequence[Word], others: Sequence[Word]) -> list[bool]:
    return [any(word.key == other.key and _same_word(word, other) for other in others) for word in words]


def _same_word(one: Word, other: Word) -> bool:
    """They have the same key, and may differ in a short ending, as in a language with cases."""
    if one.stem == other.stem or is_korean(one.stem):
        return True
    common = max(len(one.key), len(one.stem) - _LONGEST_ENDING, len(other.stem) - _LONGEST_ENDING)
    return one.stem[:common] == other.stem[:common]


def _gaps(words: Sequence[Word], matched: Sequence[bool]) -> set[tuple[str, str]]:
    """The neighbours of each run of unshared words. A gap that both titles have is one blank filled in two ways."""
    gaps, before, is_open = set(), "", False
    for word, shared in zip(words, matched, strict=True):
        if shared and is_open:
            gaps.add((before, word.key))
        before, is_open = word.key if shared else before, not shared
    return gaps | {(before, "")} if is_open else gaps
