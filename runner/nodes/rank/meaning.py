"""What the embedder makes of titles, and which of them lie close together."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from runner.core.deadline import Deadline
from runner.inference.embedder import Vectors, embed
from runner.inference.encoder import Encoder
from runner.nodes.rank.titles import LEAST_COSINE, Title

_NEIGHBOURS = 6
_ROWS_AT_ONCE = 256


class Meanings:
    """Each text is embedded once."""

    def __init__(self, encoder: Encoder, deadline: Deadline) -> None:
        self._encoder, self._deadline = encoder, deadline
        self._vectors: dict[str, Vectors] = {}

    def vectors(self, texts: Sequence[str]) -> Vectors:
        self._embed(texts)
        return np.array([self._vectors[text] for text in texts])

    def learn(self, titles: Iterable[Title]) -> None:
        """Only these are compared by meaning. To the embedder, any two titles in another language look alike."""
        self._embed(title.text for title in titles if title.english and title.words)

    def cosine(self, one: Title, other: Title) -> float | None:
        if not (self._knows(one) and self._knows(other)):
            return None
        return float(self._vectors[one.text] @ self._vectors[other.text])

    def nearest(self, titles: Sequence[Title], among: Sequence[Title] | None = None) -> list[list[int]]:
        """For each title, the places of the few that are closest: in `among`, or else among those before it."""
        found: list[list[int]] = [[] for _ in titles]
        rows = [place for place, title in enumerate(titles) if self._knows(title)]
        columns = rows if among is None else [place for place, title in enumerate(among) if self._knows(title)]
        if rows and columns:
            ours = self.vectors([titles[place].text for place in rows])
            theirs = None if among is None else self.vectors([among[place].text for place in columns])
            for place, close in zip(rows, self._closest(ours, theirs), strict=True):
                found[place] = [columns[column] for column in close]
        return found

    def _closest(self, ours: Vectors, theirs: Vectors | None) -> Iterator[list[int]]:
        for start in range(0, len(ours), _ROWS_AT_ONCE):
            self._deadline.check()
            end = start + _ROWS_AT_ONCE
            for row, cosines in enumerate(ours[start:end] @ (ours[:end] if theirs is None else theirs).T, start):
                close = np.flatnonzero((cosines[:row] if theirs is None else cosines) >= LEAST_COSINE)
                if len(close) > _NEIGHBOURS:
                    close = close[np.argpartition(cosines[close], -_NEIGHBOURS)[-_NEIGHBOURS:]]
                yield close.tolist()

    def _knows(self, title: Title) -> bool:
        return title.english and bool(title.words) and title.text in self._vectors

    def _embed(self, texts: Iterable[str]) -> None:
        new = list(set(texts) - self._vectors.keys())
        self._vectors.update(zip(new, embed(self._encoder, new, self._deadline), strict=True))
