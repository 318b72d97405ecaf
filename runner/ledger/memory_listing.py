"""Memory as a person lists and removes it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from runner.core.times import iso
from runner.ledger.database import lock
from runner.ledger.memory import remove
from runner.ledger.tables import facts, memory

Condition = sa.ColumnElement[bool]


def matching(ids: Sequence[int] = (), **named: str | None) -> list[Condition]:
    """`named` are a workflow, a segment and a scope. None matches any."""
    conditions = [memory.c[name] == value for name, value in named.items() if value is not None]
    return [*conditions, *([memory.c.id.in_(ids)] if ids else [])]


def entries(connection: sa.Connection, conditions: Sequence[Condition], limit: int) -> list[dict[str, Any]]:
    """Newest first, each with its facts."""
    chosen = sa.select(memory.c.id).where(*conditions).order_by(memory.c.id.desc()).limit(limit)
    stated = defaultdict(list)
    for fact in connection.execute(facts.select().where(facts.c.entry.in_(chosen)).order_by(facts.c.id)):
        span = {"since": iso(fact.valid_from), "until": fact.valid_until and iso(fact.valid_until)}
        words = {"subject": fact.subject, "relation": fact.relation, "object": fact.object, "sentence": fact.text}
        stated[fact.entry].append(words | span)
    return [
        {name: getattr(row, name) for name in ("id", "workflow", "segment", "scope", "history", "text", "reply")}
        | {"run": row.run_id, "at": iso(row.at), "facts": stated[row.id], "facts_pending": row.facts_due is not None}
        for row in connection.execute(memory.select().where(memory.c.id.in_(chosen)).order_by(memory.c.id.desc()))
    ]


def forget(connection: sa.Connection, conditions: Sequence[Condition]) -> dict[str, int]:
    """Gives how many entries and facts went."""
    places = sorted(connection.scalars(sa.select(memory.c.place).where(*conditions).distinct()))
    gone = {"entries": 0, "facts": 0}
    for place in places:
        lock(connection, place)
        of_entries, of_facts = remove(connection, memory.c.place == place, *conditions)
        gone = {"entries": gone["entries"] + of_entries, "facts": gone["facts"] + of_facts}
    return gone
