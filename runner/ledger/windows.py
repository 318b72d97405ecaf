"""The window of each source of a `fetch` with `since: last_run`.

What a run read is stored under its id, and counts only once that run has ended well and delivered. So nothing has
to be undone when a run or a delivery fails.
"""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from runner.core.times import iso
from runner.ledger import runs, tables
from runner.ledger.database import lock
from runner.ledger.journal import Claimed
from runner.ledger.tables import outbox, windows
from runner.records.run import ACTIVE, GOOD
from runner.records.windows import LISTED_LATE, Window

_SETTLED = ""


class WindowStore(Claimed):
    def last_good_slot(self) -> datetime | None:
        with self.database.read() as connection:
            return runs.last_good_slot(connection, self.run)

    def windows(self, node: str) -> dict[str, Window]:
        with self.database.read() as connection:
            stored = self._read(connection, node)
        # A backfill has no use for a window that has moved past its slot.
        latest = iso(self.run.due - LISTED_LATE) if self.run.trigger == "backfill" else "9999"
        return {source: _window(row) for source, row in stored.items() if row["start"] <= latest}

    def save_windows(self, node: str, read: Mapping[str, Window], unread: Mapping[str, Window]) -> None:
        """Those that were read move on if this run delivers. The others stay where they are."""
        scope = runs.series_of(self.run)
        # What is dated after a backfill's slot belongs to a later run too.
        latest = iso(self.run.due) if self.run.trigger == "backfill" else "9999"
        with self.write() as connection:
            lock(connection, scope)
            stored = self._read(connection, node)
            for source, window in {**unread, **read}.items():
                row = stored.setdefault(source, {"start": window.start, "readers": [], "given": {}})
                if source not in read:
                    continue
                row["readers"].append(self.run.id)
                if window.given is None:
                    row["given"] = None
                    continue
                if row["given"] is None:
                    row["start"], row["given"] = window.start, {}
                row["given"][self.run.id] = {item: date for item, date in window.given.items() if date <= latest}
            connection.execute(windows.delete().where(windows.c.scope == scope, windows.c.node == node))
            # A source that is not named is gone, unless it is one of a list that could not be read.
            kept = stored if unread else read
            if rows := [{"scope": scope, "node": node, "source": source, **stored[source]} for source in kept]:
                connection.execute(windows.insert(), rows)

    def _read(self, connection: sa.Connection, node: str) -> dict[str, dict[str, Any]]:
        """Each source's row, moved on by the runs that have delivered, and without those that never will."""
        query = windows.select().where(windows.c.scope == runs.series_of(self.run), windows.c.node == node)
        rows = connection.execute(query).all()
        slots, open_runs = _outcomes(connection, {run for row in rows for run in row.readers} - {self.run.id})

        def settled(row: sa.Row[Any]) -> dict[str, Any]:
            start = max([row.start, *(iso(slots[run] - LISTED_LATE) for run in row.readers if run in slots)])
            given: dict[str, dict[str, str]] = {}
            for run, dates in (row.given or {}).items():
                if run == _SETTLED or run in slots or run in open_runs:
                    recent = {item: date for item, date in dates.items() if date >= start}
                    given.setdefault(run if run in open_runs else _SETTLED, {}).update(recent)
            readers = [run for run in row.readers if run in open_runs]
            return {"start": start, "readers": readers, "given": None if row.given is None else given}

        return {row.source: settled(row) for row in rows}


def _window(row: dict[str, Any]) -> Window:
    given = row["given"] and {item: date for dates in row["given"].values() for item, date in dates.items()}
    return Window(row["start"], given)


def _outcomes(connection: sa.Connection, run_ids: Collection[str]) -> tuple[dict[str, datetime], set[str]]:
    """The slot of each run that has delivered, and the runs that still may."""
    messages = sa.select(outbox.c.run_id, outbox.c.status).where(outbox.c.run_id.in_(run_ids))
    statuses = {(run, status) for run, status in connection.execute(messages)}
    slots, open_runs = {}, set()
    for run in connection.execute(tables.runs.select().where(tables.runs.c.id.in_(run_ids))):
        has = {status for status in ("sent", "pending", "failed") if (run.id, status) in statuses}
        if run.status in ACTIVE or (run.status in GOOD and "pending" in has and "sent" not in has):
            open_runs.add(run.id)
        elif run.status in GOOD and has != {"failed"}:
            slots[run.id] = run.due or run.started
    return slots, open_runs
