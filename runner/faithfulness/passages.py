"""Finds the parts of a source that bear on a sentence, since a model can read only so much."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from runner.faithfulness.prose import plain, sentences_of, without_markup, words_of

_LONGEST_SENTENCE = 600
_STEM = 5


def statements(text: str) -> list[str]:
    """Its sentences, with one that runs on cut into parts."""
    parts = []
    for sentence in sentences_of(without_markup(plain(text))):
        start = 0
        while len(sentence) - start > _LONGEST_SENTENCE:
            space = sentence.rfind(" ", start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE)
            end = space if space > 0 else start + _LONGEST_SENTENCE
            parts.append(sentence[start:end].strip())
            start = end
        parts.append(sentence[start:].strip())
    return parts


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words_of(text)}


class Passages:
    def __init__(self, source: str) -> None:
        self.sentences = list(dict.fromkeys(statements(source)))
        self._stems = [_stems(sentence) for sentence in self.sentences]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, stems in enumerate(self._stems):
            for stem in stems:
                self._places[stem].append(place)

    def closest(self, claim: str, count: int) -> list[int]:
        """Best first. Rare words count most, and those that an earlier choice has covered count less."""
        weights = {
            stem: math.log(1 + len(self.sentences) / len(self._places[stem]))
            for stem in sorted(_stems(claim) & self._places.keys())
        }
        scores: Counter[int] = Counter()
        for stem, weight in weights.items():
            scores.update(dict.fromkeys(self._places[stem], weight))
        # With no word in common, the lead is the best guess.
        candidates = heapq.nlargest(50, scores, key=scores.__getitem__) or list(range(len(self.sentences)))[:count]
        chosen: list[int] = []
        while candidates and len(chosen) < count:
            best = max(
                candidates, key=lambda place: sum(w for stem, w in weights.items() if stem in self._stems[place])
            )
            candidates.remove(best)
            chosen.append(best)
            weights = {stem: weight / 4 if stem in self._stems[best] else weight for stem, weight in weights.items()}
        return chosen

    def text(self, places: Iterable[int], room: int) -> str:
        """As many of these as fit in `room` characters, in the source's order."""
        kept = []
        for place in dict.fromkeys(places):
            if 0 <= place < len(self.sentences) and len(self.sentences[place]) < room:
                room -= len(self.sentences[place]) + 1
                kept.append(place)
        sentences = (self.sentences[place] for place in sorted(kept))
        return " ".join(sentence + "." if sentence[-1].isalnum() else sentence for sentence in sentences)
