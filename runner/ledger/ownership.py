"""The one environment that a ledger belongs to."""

import sqlalchemy as sa

from runner.core.errors import Refused
from runner.ledger import deployment, tables
from runner.ledger.database import lock

_ITS_OWN = "give this environment a ledger of its own with CRONOGRAPH_HOME or CRONOGRAPH_DATABASE_URL."


def owner(connection: sa.Connection) -> str | None:
    name: str | None = connection.scalar(sa.select(tables.environment.c.name))
    return name


def require(connection: sa.Connection, name: str | None) -> bool:
    """Raises Refused if the ledger is another's. Gives whether `name` has yet to claim it."""
    if (known := owner(connection)) == name:
        return False
    if known:
        given = f"not to {name!r}" if name else "and none was named"
        raise Refused(f"The ledger belongs to the environment {known!r}, {given}.", f"Use --env {known}, or {_ITS_OWN}")
    applied = deployment.get(connection)
    if (applied and applied.commit) or connection.scalar(sa.select(tables.runs.c.id).limit(1)):
        raise Refused(
            f"The ledger has been used with no environment, so it may not be that of {name!r}.",
            f"If it is, run `cronograph adopt {name}` once. If not, {_ITS_OWN}",
        )
    return True


def claim(connection: sa.Connection, name: str | None) -> None:
    """An unused ledger goes to the first environment that asks."""
    lock(connection, "deployment")
    if require(connection, name):
        connection.execute(tables.environment.insert(), {"id": 1, "name": name})


def adopt(connection: sa.Connection, name: str, earlier: str | None) -> None:
    """`earlier` must be the present owner, so that no slip gives production's ledger away."""
    lock(connection, "deployment")
    if (known := owner(connection)) not in (name, earlier):
        if not known:
            raise Refused("The ledger belongs to no environment.", "Leave out --from.")
        raise Refused(f"The ledger belongs to the environment {known!r}.", f"If that was renamed, add --from {known}.")
    connection.execute(tables.environment.delete())
    connection.execute(tables.environment.insert(), {"id": 1, "name": name})
