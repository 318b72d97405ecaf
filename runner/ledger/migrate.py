"""Brings a database to today's schema."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from runner.core.errors import CronographError

if TYPE_CHECKING:
    from runner.ledger.database import Database

HEAD = "0014"
VERSION_TABLE = "cronograph_version"
_SEARCH_TERMS_SINCE = "0013"
"""The runs of an older ledger are indexed after its last migration, so that no migration calls code that may change."""


def migrate(database: "Database") -> None:
    """SQLite's foreign keys stay off: with them on, rebuilding a table would delete its children's rows."""
    with database.read() as connection:
        if _version(connection) == HEAD:
            return  # the usual case, and it spares importing Alembic
    from alembic import command
    from alembic.config import Config

    from runner.ledger import search_index
    from runner.ledger.database import lock

    with database.write() as connection:
        if not database.is_sqlite:  # loading the migrations can outlast the limit on a silent transaction
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '5min'")
        lock(connection, "migrate")
        if (version := _version(connection) or "") > HEAD:
            raise CronographError(
                f"The ledger at {database.place} has schema {version}, and this release only knows up to {HEAD}.",
                "A newer Cronograph wrote it. Upgrade this one.",
            )
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(config, HEAD)
        if version < _SEARCH_TERMS_SINCE:
            search_index.add_all(connection)


def _version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(VERSION_TABLE)))
    return version
