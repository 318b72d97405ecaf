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
