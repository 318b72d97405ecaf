from types import SimpleNamespace

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from runner.ledger import migrate, tables


def differences(connection, *, other_tables=False):
    """Between a ledger and `tables.py`, which does not describe the full-text index."""

    def compared(name, kind, _):
        if other_tables and kind == "table":
            return name in tables.metadata.tables
        return not (name or "").startswith("search_index")

    options = {"version_table": migrate.VERSION_TABLE, "include_name": compared}
    return compare_metadata(MigrationContext.configure(connection, opts=options), tables.metadata)


def contents(engine):
    """Each table's columns, indexes and rows, whichever release made it."""
    with engine.connect() as connection:
        described = sa.inspect(connection)
        return {
            name: SimpleNamespace(
                columns=[(column["name"], str(column["type"])) for column in described.get_columns(name)],
                indexes=sorted(index["name"] for index in described.get_indexes(name)),
                rows=sorted(map(repr, connection.exec_driver_sql(f'SELECT * FROM "{name}"'))),
            )
            for name in described.get_table_names()
        }
