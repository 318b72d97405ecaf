"""The memories that a run could recall from, as plain rows that another ledger can take."""

import base64
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from runner.ledger.runs import RunRow
from runner.ledger.tables import facts, memory

MOST_ENTRIES = 2000
"""Limit: A replayed run is given the newest {} memory entries, with a note if there were more."""
Rows = dict[str, list[dict[str, Any]]]


def _as_stored(table: sa.Table) -> sa.TableClause:
    return sa.table(table.name, *(sa.column(c.name, getattr(c.type, "impl", c.type)) for c in table.c))


def export(connection: sa.Connection, run: RunRow, scopes: Collection[tuple[str, str]]) -> Rows:
    """The newest entries from before the run, with their facts. `scopes` are the segments and scopes that it used."""
    used = [sa.and_(memory.c.segment == segment, memory.c.scope == scope) for segment, scope in scopes]
    if run.thread:
        used.append(sa.and_(memory.c.history, memory.c.scope == run.thread))
    if not used:
        return {}
    newest = sa.select(memory.c.id).where(sa.or_(*used), memory.c.at < run.started)
    ids = connection.scalars(newest.order_by(memory.c.id.desc()).limit(MOST_ENTRIES)).all()
    entries, stated = _as_stored(memory), _as_stored(facts)
    queries = {
        memory.name: entries.select().where(entries.c.id.in_(ids)),
        facts.name: stated.select().where(stated.c.entry.in_(ids)),
    }
    return {name: list(map(_as_json, connection.execute(query).mappings())) for name, query in queries.items()}


def _as_json(row: Mapping[Any, Any]) -> dict[str, Any]:
    return {**row, "vector": row["vector"] and base64.b64encode(row["vector"]).decode()}


def load(connection: sa.Connection, rows: Rows) -> None:
    """Into an empty SQLite ledger, which does not ask for the runs that stored them."""
    for table in (memory, facts):
        given = [
            row | {"vector": row["vector"] and base64.b64decode(row["vector"])} for row in rows.get(table.name, ())
        ]
        if given:
            connection.execute(_as_stored(table).insert(), given)
