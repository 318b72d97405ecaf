"""The daemons that share this ledger, and which of them are alive."""

import re
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.core.processes import this_process
from runner.core.times import now
from runner.ledger.tables import workers

_LOCAL = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])([:/]|$)")


def clock(connection: sa.Connection) -> datetime:
    if connection.dialect.name == "sqlite":
        return now()
    moment: datetime = connection.execute(sa.select(sa.func.clock_timestamp())).scalar_one()
    return moment


def note_alive(connection: sa.Connection, name: str, timeout: int, url: str | None = None) -> None:
    """A worker that was taken for dead is simply back."""
    moment = clock(connection)
    columns = {"heartbeat": moment, "timeout": timeout, "process": this_process(), "url": url}
    if not connection.execute(workers.update().where(workers.c.name == name).values(columns)).rowcount:
        connection.execute(workers.insert().values(name=name, started=moment, **columns))


def alive(connection: sa.Connection) -> list[sa.Row[Any]]:
    moment = clock(connection)
    every = connection.execute(workers.select().order_by(workers.c.started))
    return [worker for worker in every if moment - worker.heartbeat <= timedelta(seconds=worker.timeout)]


def longest_timeout(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(workers.c.timeout))) or 0


def remove(connection: sa.Connection, name: str) -> None:
    connection.execute(workers.delete().where(workers.c.name == name))


def remove_dead(connection: sa.Connection) -> int:
    silent_since = clock(connection) - timedelta(seconds=longest_timeout(connection))
    return connection.execute(workers.delete().where(workers.c.heartbeat < silent_since)).rowcount


def pages_url(connection: sa.Connection) -> str | None:
    """Where people reach the pages. An address that works from other machines comes first."""
    return min((worker.url for worker in alive(connection) if worker.url), key=is_local, default=None)


def is_local(url: str) -> bool:
    return bool(_LOCAL.match(url))
