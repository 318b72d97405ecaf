"""What the ledger keeps of events: which run each started, and which ended runs other schedules wait for."""

from datetime import datetime

import sqlalchemy as sa

from runner.ledger.runs import RunRow
from runner.ledger.tables import endings, runs
from runner.records.run import EVENTS

_UNANNOUNCED = (
    sa.select(runs.c.id, runs.c.schedule).where(runs.c.unannounced == sa.true()).order_by(runs.c.finished).limit(200)
)


def started_by(connection: sa.Connection, schedule: str, key: str) -> str | None:
    """The id of the run that this event already has."""
    query = sa.select(runs.c.id).where(runs.c.schedule == schedule, runs.c.event_key == key)
    run_id: str | None = connection.scalar(query)
    return run_id


def count_since(connection: sa.Connection, schedule: str, start: datetime) -> int:
    counted = (runs.c.schedule == schedule, runs.c.created >= start, runs.c.trigger.in_(EVENTS))
    query = sa.select(sa.func.count()).select_from(runs).where(*counted, runs.c.status != "skipped")
    return connection.execute(query).scalar_one()


def unannounced(connection: sa.Connection) -> list[str]:
    """The first of the ended runs that no daemon has yet shown to the schedules that follow theirs."""
    return list(connection.scalars(_UNANNOUNCED))


def hold(connection: sa.Connection, follower: str, run: RunRow) -> None:
    """As its schedule's latest. A run that has counted once does not count again when it is retried."""
    place = (endings.c.follower == follower, endings.c.schedule == run.schedule)
    if connection.scalar(sa.select(endings.c.run_id).where(*place)) != run.id:
        connection.execute(endings.delete().where(*place))
        connection.execute(endings.insert(), {"follower": follower, "schedule": run.schedule, "run_id": run.id})


def held(connection: sa.Connection, follower: str) -> dict[str, str]:
    """By schedule, the id of the latest run to have ended since the follower last started, unless it is retrying."""
    waiting = (endings.c.follower == follower, endings.c.used == sa.false(), runs.c.finished.is_not(None))
    query = sa.select(endings.c.schedule, endings.c.run_id).join(runs).where(*waiting)
    return {row.schedule: row.run_id for row in connection.execute(query)}


def use_held(connection: sa.Connection, follower: str) -> None:
    connection.execute(endings.update().where(endings.c.follower == follower).values(used=True))
