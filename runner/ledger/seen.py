"""Which items a series of runs has delivered.

A run claims its new items as it fetches them, so that an overlapping run leaves them alone. The claims of a run
that delivers stay for good, and all others are given back.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from runner.content.items import digest
from runner.core.times import iso, now
from runner.ledger import runs, tables
from runner.ledger.codec import TRAITS
from runner.ledger.database import lock
from runner.ledger.journal import Claimed
from runner.ledger.tables import seen
from runner.records.identity import Offer, Traits, recognise, told_by_another

Row = sa.Row[Any]


def _batches(keys: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(keys)
    while batch := list(itertools.islice(remaining, 500)):
        yield batch


class SeenSet(Claimed):
    def claim(self, listings: Sequence[Sequence[Offer]], limit: int) -> set[str]:
        """From each source take the first `limit` items that are wanted and new, and give their handles."""
        with self.write() as connection:
            lock(connection, runs.series_of(self.run))
            series = _Series(connection, self.run)
            chosen = [offer for listing in listings for offer in series.unseen(listing)[:limit]]
            series.add([(offer, offer.handle, self.run.id) for offer in chosen])
        return {offer.handle for offer in chosen}


class _Series:
    """The seen set of one series, as a run that holds its lock sees it."""

    def __init__(self, connection: sa.Connection, run: runs.RunRow) -> None:
        self.connection, self.run, self.scope = connection, run, runs.series_of(run)

    def unseen(self, listing: Sequence[Offer]) -> list[Offer]:
        """The wanted items that no other run holds. What it recognises is stored as it is listed today."""
        described = [(offer, offer.traits) for offer in listing if offer.traits]
        clues = [_clues(traits) for _, traits in described]
        near = {
            (row.key, row.handle): row
            for column in ("by_id", "by_link", "by_title")
            for row in self._others(column, {clue[column] for clue in clues} - {None})
        }
        stories = [(row, TRAITS.decode(row.traits)) for row in sorted(near.values(), key=lambda row: row.at)]
        sources = {traits.source for _, traits in described}
        own = [(row, story) for row, story in stories if story.source in sources]
        found = recognise([traits for _, traits in described], [story for _, story in own])
        for at, place in found.items():
            if (traits := described[at][1]) != own[place][1]:
                self._update(own[place][0], traits)
        known = {described[at][0].handle for at in found}
        rest = [offer for offer in listing if offer.wanted and offer.handle not in known]

        visited = {story.link for _, story in own}
        elsewhere = defaultdict(list)
        for row, story in stories:
            if story.link and story.source not in sources:
                elsewhere[story.link].append((row, story))
        # Once a source has a story at an item's own link, a row that names only the link has nothing more to say.
        told = self._by_key([o for o in rest if not (o.traits and o.traits.own_link and o.traits.link in visited)])
        unseen, copies, listed = [], [], {offer.handle for offer in listing}
        for offer in rest:
            rows = [row for key in offer.keys for row in told.get(key, ()) if _may_be(offer, row, listed)]
            if item := offer.traits:
                new_link = item.link not in visited
                rows += [row for row, story in elsewhere[item.link] if told_by_another(item, story, new_link=new_link)]
            if not rows:
                unseen.append(offer)
            elif item:  # under the other's handle, so that giving one back gives back both
                copies.append((offer, rows[0].handle, rows[0].run_id))
        self.add(copies)
        return unseen

    def add(self, claims: Sequence[tuple[Offer, str, str]]) -> None:
        """Each item with the handle and the run that it is held under."""
        rows: dict[tuple[str, str], dict[str, Any]] = {}
        for offer, handle, run_id in claims:
            key = digest(f"{run_id}{offer.traits[:5]}") if offer.traits else offer.keys[0]
            row = {"scope": self.scope, "key": key, "handle": handle, "run_id": run_id, "at": now()}
            rows[key, handle] = row | _described(offer.traits)
        for stored in self._rows("key", {key for key, _ in rows}):  # a resumed run claims again
            rows.pop((stored.key, stored.handle), None)
        if rows:
            self.connection.execute(seen.insert(), list(rows.values()))

    def _update(self, row: Row, traits: Traits) -> None:
        this = seen.update().where(seen.c.scope == self.scope, seen.c.key == row.key, seen.c.handle == row.handle)
        self.connection.execute(this.values(**_described(traits)))

    def _by_key(self, offers: Sequence[Offer]) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in self._others("key", {key for offer in offers for key in offer.keys}):
            found[row.key].append(row)
        return found

    def _others(self, column: str, values: Collection[Any]) -> list[Row]:
        return [row for row in self._rows(column, values) if row.run_id != self.run.id]

    def _rows(self, column: str, values: Collection[Any]) -> Iterator[Row]:
        ran = sa.func.coalesce(tables.runs.c.finished, tables.runs.c.heartbeat).label("ran")
        query = sa.select(seen, ran).join(tables.runs).where(seen.c.scope == self.scope)
        for batch in _batches(values):
            yield from self.connection.execute(query.where(seen.c[column].in_(batch)))


def _described(traits: Traits | None) -> dict[str, Any]:
    return {"traits": traits and list(TRAITS.encode(traits).values()), **_clues(traits)}


def _clues(traits: Traits | None) -> dict[str, str | None]:
    """The columns by which a story is found again."""
    if not traits:
        return dict.fromkeys(("by_id", "by_link", "by_title"))
    title = digest(f"{traits.source}\n{traits.title}")
    return {"by_id": traits.id or None, "by_link": traits.link or None, "by_title": title}


def _may_be(offer: Offer, row: Row, listed: Collection[str]) -> bool:
    """A row with no traits names a link. It is not this item's if it is that of another one, listed or older."""
    item = offer.traits
    if not item or (item.own_link and not item.alone) or (item.id and row.handle == offer.handle):
        return True
    queued_since = bool(row.ran) and item.date > iso(row.ran) and not item.stamped
    return not (queued_since or (item.id and row.handle in listed))


def give_back(connection: sa.Connection, run_id: str, handles: Collection[str] | None = None) -> None:
    """All of a run's items, or some, are new again."""
    ours = seen.delete().where(seen.c.run_id == run_id)
    for statement in [ours] if handles is None else [ours.where(seen.c.handle.in_(b)) for b in _batches(handles)]:
        connection.execute(statement)


def claimed_by(connection: sa.Connection, run_id: str) -> set[str]:
    """The handles of the items that a run holds, or has delivered."""
    return set(connection.scalars(sa.select(seen.c.handle).where(seen.c.run_id == run_id)))


def keep_only(connection: sa.Connection, run_id: str, handles: Collection[str]) -> None:
    give_back(connection, run_id, claimed_by(connection, run_id).difference(handles))
