"""The stories that were delivered with feedback links, and the marks that readers gave them."""

import secrets
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.errors import Refused
from runner.core.times import iso, now
from runner.ledger.database import lock
from runner.ledger.tables import delivered_stories as stories
from runner.ledger.tables import feedback_key, marks, runs
from runner.records.feedback import OPINIONS, Grouping, Mark, Opinion

MOST_NOTES = 5
"""Limit: A reader's mark keeps {} notes of {LONGEST_NOTE} characters each. The page says so when a note is not kept."""
LONGEST_NOTE = 500
_JOINED = marks.join(stories).join(runs)
_GROUPED_BY = {"schedule": runs.c.schedule, "source": stories.c.source, "commit": runs.c.commit}
Conditions = list[sa.ColumnElement[bool]]


def key(connection: sa.Connection) -> str | None:
    """What signs the links. None until a link has been made."""
    found: str | None = connection.scalar(sa.select(feedback_key.c.key))
    return found


def ensure_key(connection: sa.Connection) -> str:
    if not (found := key(connection)):
        lock(connection, "feedback key")
        if not (found := key(connection)):
            connection.execute(feedback_key.insert(), {"id": 1, "key": (found := secrets.token_hex(32))})
    return found


def story(connection: sa.Connection, story_id: str) -> sa.Row[Any] | None:
    return connection.execute(stories.select().where(stories.c.id == story_id)).first()


def add_story(connection: sa.Connection, story_id: str, **columns: Any) -> None:
    """Two outputs may show one story."""
    if not connection.scalar(sa.select(stories.c.id).where(stories.c.id == story_id)):
        connection.execute(stories.insert(), {"id": story_id, **columns})


def add_mark(connection: sa.Connection, story_id: str, opinion: Opinion, note: str) -> bool:
    """A story has each mark at most once. False if there is no room left for the note."""
    lock(connection, f"story:{story_id}")
    this = (marks.c.story_id == story_id, marks.c.mark == opinion)
    if (notes := connection.scalar(sa.select(marks.c.notes).where(*this))) is None:
        connection.execute(marks.insert(), {"story_id": story_id, "mark": opinion, "at": now(), "notes": (notes := [])})
    if not note or note in notes:
        return True
    if len(notes) >= MOST_NOTES:
        return False
    connection.execute(marks.update().where(*this).values(notes=[*notes, note]))
    return True


def matching(
    *,
    schedule: str | None = None,
    workflow: str | None = None,
    source: str | None = None,
    commit: str | None = None,
    mark: str | None = None,
    since: datetime | None = None,
    ids: Collection[str] = (),
) -> Conditions:
    """The start of a commit is enough."""
    equal = ((runs.c.schedule, schedule), (runs.c.workflow, workflow), (stories.c.source, source), (marks.c.mark, mark))
    conditions: Conditions = [column == value for column, value in equal if value]
    conditions += [runs.c.commit.startswith(commit, autoescape=True)] if commit else []
    conditions += [marks.c.at >= since] if since else []
    return conditions + ([stories.c.id.in_(ids)] if ids else [])


def whole_id(connection: sa.Connection, start: str) -> str:
    """Of a story with a mark, from a start of its id that no other has."""
    starts_so = marks.c.story_id.startswith(start, autoescape=True) if len(start) >= 4 else sa.false()
    found = connection.scalars(sa.select(marks.c.story_id).where(starts_so).distinct().limit(2)).all()
    if len(found) != 1:
        raise Refused(f"There is no marked story {start!r}.", "`cronograph feedback` shows the ids.")
    return str(found[0])


def find(connection: sa.Connection, conditions: Conditions, limit: int | None = None) -> list[Mark]:
    """Newest first."""
    shown = (stories.c[name] for name in ("id", "title", "url", "source", "text"))
    of_run = (runs.c.id.label("run"), runs.c.workflow, runs.c.schedule, runs.c.commit)
    query = sa.select(marks.c.mark, marks.c.at, marks.c.notes, *shown, *of_run).select_from(_JOINED).where(*conditions)
    rows = connection.execute(query.order_by(marks.c.at.desc()).limit(limit)).mappings()
    return [replace(Mark(**row), at=iso(row["at"])) for row in rows]


def totals(connection: sa.Connection, by: Grouping, conditions: Conditions, limit: int) -> list[dict[str, Any]]:
    """How many stories have each mark. The most wrong come first, and of commits the latest to run."""
    group = _GROUPED_BY[by]
    useful, wrong = (sa.func.count().filter(marks.c.mark == opinion).label(opinion) for opinion in OPINIONS)
    order: list[Any] = [sa.func.max(runs.c.created).desc()] if by == "commit" else [wrong.desc(), useful.desc(), group]
    query = sa.select(group, useful, wrong).select_from(_JOINED).where(*conditions).group_by(group).order_by(*order)
    return [dict(row) for row in connection.execute(query.limit(limit)).mappings()]


def forget(connection: sa.Connection, ids: Collection[str], opinion: str | None) -> int:
    """Gives how many marks went."""
    which = [marks.c.mark == opinion] if opinion else []
    gone = connection.execute(marks.delete().where(marks.c.story_id.in_(ids), *which)).rowcount
    _drop_unmarked(connection, stories.c.id.in_(ids), sa.exists().where(runs.c.id == stories.c.run_id, runs.c.pruned))
    return gone


def prune(connection: sa.Connection, run_ids: Collection[str]) -> None:
    """A story with a mark stays, with its source text, so that it can still become an eval case."""
    _drop_unmarked(connection, stories.c.run_id.in_(run_ids))


def _drop_unmarked(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> None:
    connection.execute(stories.delete().where(*conditions, ~sa.exists().where(marks.c.story_id == stories.c.id)))
