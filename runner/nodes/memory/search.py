"""Finds the entries or facts that are nearest to a text. A process keeps each memory's index up to date."""

import itertools
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from runner.content.recall_blocks import words_of
from runner.core.deadline import Deadline
from runner.inference.embedder import embed
from runner.inference.encoder import Encoder
from runner.ledger.database import Database
from runner.ledger.memory_reader import MemoryReader, Row, Stamp
from runner.nodes.memory.index import Floats, Index
from runner.records.facts import SPEAKER, name_key, name_words

MOST_EMBEDDED = 2000
"""Limit: One recall works out the meaning of up to {} entries that it has not met before. Older entries are compared by
their words, with a warning.
"""
_MOST_HELD, _MOST_INDEXES = 200_000, 1000
_PAGE = 200
_ALWAYS_COUNTED, _COUNT_SECONDS = 5000, 60
_NAME_WORDS, _QUESTION_WORDS, _MOST_ENTITIES = 4, 500, 20
"""Limit: `recall: facts` follows up to {_MOST_ENTITIES} entities to their other facts."""
_FIRST_PERSON = {"i", "i'm", "i’m", "i've", "i'd", "me", "my", "mine", "we", "us", "our"}


@dataclass
class _Held:
    index: Index = field(default_factory=Index)
    last: Stamp | None = None
    count_at: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


_held: weakref.WeakKeyDictionary[Database, dict[tuple[str, bool], _Held]] = weakref.WeakKeyDictionary()
_choosing = threading.Lock()


@dataclass(frozen=True)
class Search:
    reader: MemoryReader
    encoder: Callable[[], Encoder | None]
    """Not called for an empty memory."""
    deadline: Deadline
    warn: Callable[[str], None]

    def entries(self, query: str, limit: int, retention: int) -> list[Row]:
        """Best first."""
        ids, scores, near = self._scored(query, retention)
        return self._best(ids[near], scores[near], limit)

    def facts(self, query: str, limit: int) -> list[Row]:
        """Half are the nearest. The others share an entity with the query or with those, as far as there are any."""
        ids, scores, near = self._scored(query, None)
        nearest = self._best(ids[near], scores[near], limit)
        first = nearest[: (limit + 1) // 2]
        named = self._entities_in(query)
        linked = dict.fromkeys([*named, *(key for row in first for key in (row.subject_key, row.object_key))])
        hop = np.isin(ids, list(self.reader.about(list(linked)[:_MOST_ENTITIES])))
        found = [*first, *self._best(ids[hop], scores[hop], limit), *nearest]
        return list({row.id: row for row in found}.values())[:limit]

    def _entities_in(self, query: str) -> list[str]:
        """Every few words may be a name."""
        words = name_words(query)[:_QUESTION_WORDS]
        spans = itertools.product(range(len(words)), range(1, _NAME_WORDS + 1))
        keys = {name_key(" ".join(words[start : start + length])) for start, length in spans}
        speaker = [name_key(SPEAKER)] if _FIRST_PERSON.intersection(words) else []
        return [*speaker, *sorted(self.reader.known(keys))]

    def _best(self, ids: NDArray[np.int64], scores: Floats, limit: int) -> list[Row]:
        """The rows come from the ledger, which alone knows what is closed or forgotten. Ties go to the newest."""
        rows: list[Row] = []
        size = min(2 * limit, _PAGE)
        while len(ids) and len(rows) < limit:
            size = min(size, len(ids))
            page = scores >= np.partition(scores, -size)[-size]
            ordered = ids[page][np.lexsort((-ids[page], -scores[page]))].tolist()
            for start in range(0, len(ordered), _PAGE):
                if len(rows) < limit:
                    rows += self.reader.rows(ordered[start : start + _PAGE])
            ids, scores, size = ids[~page], scores[~page], 4 * size
        return rows[:limit]

    def _scored(self, query: str, newest: int | None) -> tuple[NDArray[np.int64], Floats, NDArray[np.bool_]]:
        held = _held_for(self.reader)
        with held.lock:
            self._refresh(held, newest)
            index, vector = held.index, None
            places = np.flatnonzero(index.alive)[-(newest or 0) :]
            if len(places) and query.strip() and (encoder := self.encoder()):
                self._embed_missing(index, places[~index.embedded[places]], encoder)
                vector = embed(encoder, [query], self.deadline)[0]
            scores, near = index.scores(query, vector)
            return index.ids[places], scores[places], near[places]

    def _refresh(self, held: _Held, newest: int | None) -> None:
        mostly_gone = len(held.index.ids) > 2 * held.index.alive.sum() + _PAGE
        changes = self.reader.changes(None if mostly_gone else held.last)
        if not changes.continues:
            held.index, held.last = Index(), None
        index, start = held.index, len(held.index.ids)
        if rows := changes.added:
            index.add([row.id for row in rows], [words_of(row.text, row.reply) for row in rows])
            held.last = rows[-1].id, rows[-1].at
            for place, row in enumerate(rows, start):
                if row.vector:
                    index.set_vector(place, np.frombuffer(row.vector, "<f2"))
        index.alive &= index.ids >= changes.first
        # Counting a large memory is slow, and a row that is gone only costs a look, unless it takes a kept one's place.
        alive = int(index.alive.sum())
        if alive <= _ALWAYS_COUNTED or alive > (newest or alive) or time.monotonic() > held.count_at:
            held.count_at = time.monotonic() + _COUNT_SECONDS
            if alive != self.reader.count():
                index.alive &= np.isin(index.ids, self.reader.ids())

    def _embed_missing(self, index: Index, places: NDArray[np.intp], encoder: Encoder) -> None:
        """From the stored text, so that a vector holds nothing that a guard or a secret's redaction took out."""
        newest = index.ids[places[::-1][:MOST_EMBEDDED]].tolist()
        for start in range(0, len(newest), _PAGE):
            rows = self.reader.rows(newest[start : start + _PAGE], hidden_too=True)
            lacking = [row for row in rows if not row.vector]
            vectors = embed(encoder, [words_of(row.text, row.reply) for row in lacking], self.deadline).astype("<f2")
            made = {(row.id, row.at): vector.tobytes() for row, vector in zip(lacking, vectors, strict=True)}
            self.reader.keep_vectors(made)
            for row in rows:
                vector = np.frombuffer(row.vector or made[row.id, row.at], "<f2")
                index.set_vector(int(np.searchsorted(index.ids, row.id)), vector)
        if (left := len(places) - len(newest)) > 0:
            self.warn(
                f"{left:,} older entries have no vector yet, and were compared by their words alone. "
                f"Each run makes {MOST_EMBEDDED:,} more."
            )


def _held_for(reader: MemoryReader) -> _Held:
    """Those that were used longest ago make room."""
    with _choosing:
        indexes, key = _held.setdefault(reader.database, {}), (reader.place, reader.of_facts)
        indexes[key] = held = indexes.pop(key, None) or _Held()
        sizes = [len(one.index.ids) for one in indexes.values()]
        while len(sizes) > _MOST_INDEXES or (len(sizes) > 1 and sum(sizes) > _MOST_HELD):
            del indexes[next(iter(indexes))], sizes[0]
        return held
