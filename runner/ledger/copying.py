"""Copies one ledger whole into another that is empty."""

import sqlalchemy as sa

from runner.core.errors import CronographError, Refused
from runner.ledger import tables
from runner.ledger.database import lock

_BATCH = 500
_COPIED = [table for table in tables.metadata.sorted_tables if table is not tables.workers]


def copy_tables(source: sa.Connection, target: sa.Connection) -> dict[str, int]:
    """Gives each table's count of rows, once that and the total spend are the same on both sides."""
    lock(target, "deployment")
    target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    if any(_count(target, table) for table in tables.metadata.sorted_tables):
        raise Refused(
            "The PostgreSQL ledger is already in use.", "Copy into an empty database, before any daemon starts on it."
        )
    for table in _COPIED:
        as_stored = sa.table(table.name, *(sa.column(c.name, getattr(c.type, "impl", c.type)) for c in table.c))
        batch = 1 if table is tables.snapshots else _BATCH
        for rows in source.execute(as_stored.select()).mappings().partitions(batch):
            target.execute(as_stored.insert(), [dict(row) for row in rows])
        if (serial := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    counts = {table.name: _count(source, table) for table in _COPIED}
    differing = [table.name for table in _COPIED if _count(target, table) != counts[table.name]]
    spend = [side.scalar(sa.select(sa.func.sum(tables.calls.c.cost_usd))) or 0 for side in (source, target)]
    if differing or abs(spend[0] - spend[1]) > 1e-6:
        raise CronographError(f"The copy differs in {', '.join(differing) or 'its spend'}, so nothing was kept.")
    return counts


def _count(connection: sa.Connection, table: sa.Table) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()
