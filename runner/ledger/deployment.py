"""The commit that is applied, and the one that was tried last."""

from typing import Any

import sqlalchemy as sa

from runner.ledger.database import lock
from runner.ledger.tables import deployment

_ROW = deployment.select()


def get(connection: sa.Connection) -> sa.Row[Any] | None:
    return connection.execute(_ROW).first()


def put(connection: sa.Connection, **columns: Any) -> None:
    lock(connection, "deployment")
    if not connection.execute(deployment.update(), columns).rowcount:
        connection.execute(deployment.insert(), {"id": 1, **columns})
