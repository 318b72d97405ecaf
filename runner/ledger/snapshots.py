"""Archives of the files that runs need, so that a resume depends on no working tree."""

import sqlalchemy as sa

from runner.ledger.tables import snapshots


def add(connection: sa.Connection, snapshot_id: str, archive: bytes) -> None:
    if not connection.scalar(sa.select(snapshots.c.id).where(snapshots.c.id == snapshot_id)):
        connection.execute(snapshots.insert().values(id=snapshot_id, archive=archive))


def get(connection: sa.Connection, snapshot_id: str) -> bytes | None:
    archive: bytes | None = connection.scalar(sa.select(snapshots.c.archive).where(snapshots.c.id == snapshot_id))
    return archive
