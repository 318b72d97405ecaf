"""Finds runs by the words of their answers and of their items' titles, on the database's full-text index.

Neither index can give its matches newest first, and sorting all those of a common word is slow. So the filters and a
run's periods of time are terms too, and a period with too many matches is searched as eight shorter ones.
"""

import itertools
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from runner.content.excerpts import Highlighter
from runner.content.search_terms import query_terms, tag
from runner.core.errors import Refused
from runner.ledger import records
from runner.ledger.columns import microseconds
from runner.ledger.database import by_index
from runner.ledger.runs import RunRow
from runner.ledger.search_index import PERIOD_BITS, SPLIT, period_tag, texts_of
from runner.ledger.tables import runs, search_terms

LONGEST_QUERY = 1000
"""Limit: A search for more than {} characters is refused."""
_MOST_SORTED = 300
_BATCH = 500
_MATCHES = {
    "sqlite": sa.text(
        "SELECT created, run_id FROM search_index CROSS JOIN search_terms ON id = search_index.rowid "
        "WHERE search_index MATCH :query LIMIT :most"
    ),
    "postgresql": sa.text(
        "SELECT created, run_id FROM search_terms "
        "WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(:query AS tsquery) LIMIT :most"
    ),
}
_SPELLING = {"sqlite": ('"', " AND ", " OR "), "postgresql": ("'", " & ", " | ")}
_ALL = 2**62
_Place = tuple[int, str]
"""When a run was created, and its id."""


class Hit(NamedTuple):
    run: RunRow
    excerpt: str
    """One line of plain text."""


def search(
    connection: sa.Connection,
    words: str,
    *,
    limit: int,
    schedule: str | None = None,
    workflow: str | None = None,
    statuses: Collection[str] = (),
    before: RunRow | None = None,
) -> list[Hit]:
    """The runs that have all the words, newest first. The filters are those of `listing.find`. Raises Refused."""
    if len(words) > LONGEST_QUERY:
        raise Refused(f"A search can have {LONGEST_QUERY:,} characters, and this has {len(words):,}.", "Shorten it.")
    if not (terms := query_terms(words)):
        raise Refused("There is nothing to search for.", "Give a word from an answer or from an item's title.")
    filters = [[tag(name, value)] for name, value in (("schedule", schedule), ("workflow", workflow)) if value]
    filters += [[tag("status", status) for status in statuses]] if statuses else []
    end = (microseconds(before.created), before.id) if before else (_ALL, "")
    with by_index(connection):
        matcher = _Matcher(connection, [[term] for term in sorted(terms)], filters)
        places = {*itertools.islice(matcher.newest(end, limit), limit), *matcher.split_runs(end)}
    ids, highlighter = [run_id for _, run_id in sorted(places, reverse=True)[:limit]], Highlighter(words)
    found = {}
    for start in range(0, len(ids), _BATCH):
        some = ids[start : start + _BATCH]
        query = sa.select(search_terms.c.run_id, search_terms.c.titles).where(search_terms.c.run_id.in_(some))
        titles = {run_id: text for run_id, text in connection.execute(query) if text}
        for run in connection.execute(runs.select().where(runs.c.id.in_(some))):
            found[run.id] = Hit(run, highlighter.excerpt(texts_of(run, titles.get(run.id, ""))))
    return [found[run_id] for run_id in ids]


def as_json(connection: sa.Connection, hits: list[Hit]) -> list[dict[str, Any]]:
    """Each run's record, with its `excerpt`."""
    assembled = records.assemble(connection, [hit.run for hit in hits])
    return [record.as_json() | {"excerpt": hit.excerpt} for record, hit in zip(assembled, hits, strict=True)]


class _Matcher(NamedTuple):
    """A row matches if it has a term of each list."""

    connection: sa.Connection
    words: list[list[str]]
    filters: list[list[str]]

    def newest(self, end: _Place, wanted: int) -> Iterator[_Place]:
        """Those before `end`. It asks the database only for as many as are taken."""
        created = sa.type_coerce(search_terms.c.created, sa.BigInteger)
        ends = (sa.select(extreme(created)).scalar_subquery() for extreme in (sa.func.min, sa.func.max))
        first, last = self.connection.execute(sa.select(*ends)).one()
        if first is not None:
            places = self._between(first, min(last, end[0]), PERIOD_BITS, _MOST_SORTED + wanted)
            yield from (place for place in places if place < end)

    def _between(self, first: int, last: int, lengths: tuple[int, ...], most: int) -> Iterator[_Place]:
        bits, shorter = lengths[0], lengths[1:]
        for period in range(last >> bits, (first >> bits) - 1, -1):
            start, stop = max(first, period << bits), min(last, (period + 1 << bits) - 1)
            # If all that is left lies within one shorter period, that one is asked for at once.
            if not shorter or start >> shorter[0] != stop >> shorter[0]:
                found = self._rows([*self.words, [period_tag(bits, period)]], most if shorter else _ALL)
                if len(found) < most or not shorter:
                    yield from sorted(set(found), reverse=True)
                    continue
            yield from self._between(start, stop, shorter, most)

    def split_runs(self, end: _Place) -> set[_Place]:
        """A very long run has several rows, and each word may be in another."""
        found = {place for place in self._rows([[SPLIT], self.words[0]]) if place < end}
        for word in self.words[1:]:
            found = found and found.intersection(self._rows([[SPLIT], word]))
        return found

    def _rows(self, wanted: list[list[str]], most: int = _ALL) -> list[_Place]:
        dialect = self.connection.dialect.name
        quote, both, either = _SPELLING[dialect]
        query = both.join(f"({either.join(quote + term + quote for term in any_)})" for any_ in wanted + self.filters)
        rows = self.connection.execute(_MATCHES[dialect], {"query": query, "most": most})
        return [(created, run_id) for created, run_id in rows.all()]
