"""Scores texts against a query by meaning and by words (BM25). It grows by appending, and is held in memory."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from runner.content.relevance import LENGTH_WEIGHT, SATURATION, terms

Floats = NDArray[np.float32]
WORDS_WEIGHT = 0.3
"""What holding all of the query's words adds to a cosine. benchmarks/memory.py compares values."""
LEAST_COSINE = 0.1
_DIMENSIONS = 384


class Index:
    def __init__(self) -> None:
        self.ids = np.empty(0, np.int64)
        """In rising order."""
        self.alive, self.embedded = np.empty(0, np.bool_), np.empty(0, np.bool_)
        self._lengths = np.empty(0, np.float32)
        self._vectors = np.zeros((0, _DIMENSIONS), np.float32)
        self._holders: dict[str, array[int]] = defaultdict(lambda: array("i"))
        """For each term, a text's place and then how often it has the term."""

    def add(self, ids: Sequence[int], texts: Sequence[str]) -> None:
        start, lengths = len(self.ids), []
        for place, text in enumerate(texts, start):
            counts = Counter(terms(text))
            lengths.append(counts.total())
            for term, times in counts.items():
                self._holders[term].extend((place, times))
        self.ids = np.append(self.ids, np.array(ids, np.int64))
        self._lengths = np.append(self._lengths, np.array(lengths, np.float32))
        self.alive = np.append(self.alive, np.ones(len(ids), np.bool_))
        self.embedded = np.append(self.embedded, np.zeros(len(ids), np.bool_))
        if len(self.ids) > len(self._vectors):  # with room to spare, so that one more text does not copy them all
            grown = np.zeros((len(self.ids) * 9 // 8 + 16, _DIMENSIONS), np.float32)
            grown[:start] = self._vectors[:start]
            self._vectors = grown

    def set_vector(self, place: int, vector: NDArray[np.floating]) -> None:
        self._vectors[place], self.embedded[place] = vector, True

    def scores(
        self, query: str, vector: Floats | None, weight: float = WORDS_WEIGHT
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """For each place, its score and whether it is near enough to be recalled."""
        words = self._shared_words(query)
        if vector is None:
            return words, (words > 0) & self.alive
        # Not `@`, whose threads wait for each other on a busy machine.
        cosines = np.einsum("ij,j->i", self._vectors[: len(self.ids)], vector)
        cosines = np.where(self.embedded, cosines, words)  # or a text with no vector would lose to any that has one
        return cosines + weight * words, ((words > 0) | (cosines >= LEAST_COSINE)) & self.alive

    def _shared_words(self, query: str) -> Floats:
        """As a share of the most that the query's words could score."""
        scores, most, count = np.zeros(len(self.ids), np.float32), 0.0, int(self.alive.sum())
        average = float(self._lengths[self.alive].sum()) / max(1, count) or 1
        for term in sorted(set(terms(query))):
            places, times = np.array(self._holders.get(term, ()), np.int32).reshape(-1, 2).T
            holders = int(self.alive[places].sum())
            most += (rarity := math.log(1 + (count - holders + 0.5) / (holders + 0.5)))
            length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self._lengths[places] / average
            scores[places] += rarity * times / (times + SATURATION * length)
        return scores / np.float32(most or 1)
