"""Who started, cancelled or retried a run, and who paused or resumed a schedule."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from runner.core.times import iso, now
from runner.ledger.tables import actions
from runner.records.run import Action, Deed

_LATEST = actions.select().where(actions.c.schedule == sa.bindparam("name")).order_by(actions.c.id.desc())


def on_run(connection: sa.Connection, run_id: str, action: Deed, by: str) -> None:
    connection.execute(actions.insert(), {"run_id": run_id, "action": action, "by": by, "at": now()})


def on_schedule(connection: sa.Connection, name: str, action: Deed, by: str) -> None:
    connection.execute(actions.insert(), {"schedule": name, "action": action, "by": by, "at": now()})


def of_schedule(connection: sa.Connection, name: str, limit: int) -> list[Action]:
    """Newest first."""
    return decoded(connection.execute(_LATEST.limit(limit), {"name": name}))


def decoded(rows: Iterable[sa.Row[Any]]) -> list[Action]:
    return [Action(row.action, row.by, iso(row.at)) for row in rows]
