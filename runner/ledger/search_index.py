"""Keeps the terms of each run that has ended. They come from what is stored, so they hold nothing that it does not."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from runner.content.excerpts import plain
from runner.content.items import is_item
from runner.content.search_terms import tag, text_terms
from runner.content.values import Value
from runner.ledger.columns import microseconds
from runner.ledger.tables import runs, search_terms, steps
from runner.security.secrets import redact

MOST_CHARACTERS = 5_000_000
"""Limit: A search looks in the first {} characters of a run's answer, or in less if the answer has very many different
words.
"""
PERIOD_BITS = (45, 42, 39, 36, 33, 30)
"""A run is tagged with its period of each length: 2**45 microseconds are 13 months, and 2**30 are 18 minutes."""
SPLIT = tag("split", True)
"""On each row of a run that has several."""
_ROW_BYTES = 400_000  # a tsvector holds a megabyte
_MOST_ROWS = 25
_CHUNK = re.compile(r".{1,50000}(?!\S)|.{50000}", re.DOTALL)
_FILTERS = ("schedule", "workflow", "status")
_RUN = sa.select(*(runs.c[name] for name in ("id", "created", "answer", "brief", *_FILTERS)))
_MAY_HOLD_ITEMS = sa.type_coerce(steps.c.step, sa.Text).contains('"published":')


def add(connection: sa.Connection, run_id: str) -> None:
    """In place of what the index had of it."""
    remove(connection, run_id)
    run = connection.execute(_RUN.where(runs.c.id == run_id)).one()
    taken = sa.select(steps.c.step).where(steps.c.run_id == run_id, _MAY_HOLD_ITEMS).order_by(steps.c.id)
    found = (title for step in connection.scalars(taken) for title in _titles_in(step.get("value")))
    titles = "\n".join(dict.fromkeys(found))[:MOST_CHARACTERS]
    if connection.dialect.name != "sqlite" and len(f"{run.answer}{run.brief}{titles}") > _ROW_BYTES:
        # Cutting so much text can outlast the limit on a silent transaction, which would lose the run's end.
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '5min'")
    for row in rows_of(run, titles):
        connection.execute(search_terms.insert(), row)


def add_all(connection: sa.Connection) -> None:
    ended = sa.select(runs.c.id).where(runs.c.finished.is_not(None), runs.c.status != "skipped")
    for run_id in connection.scalars(ended.order_by(runs.c.created)).all():
        add(connection, run_id)


def rows_of(run: Any, titles: str) -> Iterator[dict[str, Any]]:
    rows = _batches(texts_of(run, titles))
    first = list(itertools.islice(rows, 2))
    tags = [tag(name, getattr(run, name)) for name in _FILTERS] + [SPLIT] * (len(first) > 1)
    tags += [period_tag(bits, microseconds(run.created) >> bits) for bits in PERIOD_BITS]
    for number, terms in enumerate(itertools.islice(itertools.chain(first, rows), _MOST_ROWS)):
        row = {"run_id": run.id, "created": run.created, "titles": None if number else titles}
        yield row | {"terms": " ".join(tags + terms)}


def remove(connection: sa.Connection, run_id: str) -> None:
    connection.execute(search_terms.delete().where(search_terms.c.run_id == run_id))


def texts_of(run: Any, titles: str) -> Iterator[str]:
    """Redacted again, since taking out escapes may bring a secret together."""
    written = dict.fromkeys(filter(None, (run.answer, run.brief)))
    yield from (redact(plain(text[:MOST_CHARACTERS])) for text in written)
    yield titles


def period_tag(bits: int, number: int) -> str:
    return f"\uff20{bits}x{number:x}".replace("-", "z")


def _titles_in(value: Value) -> Iterator[str]:
    if is_item(value):
        yield " ".join(str(value["title"] or "").split())
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _titles_in(inner)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Each term once. It is lazy, so text past the last row that is kept costs nothing."""
    known: set[str] = set()
    row: list[str] = []
    size = 0
    for chunk in (match[0] for text in texts for match in _CHUNK.finditer(text)):
        new = text_terms(chunk) - known
        known |= new
        for term in sorted(new):
            if size > _ROW_BYTES:
                yield row
                row, size = [], 0
            row.append(term)
            size += len(term.encode()) + 1
    if row:
        yield row
