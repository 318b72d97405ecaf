"""Archives of the files that runs need, so that a resume depends on no working tree."""

import hashlib

import sqlalchemy as sa

from runner.ledger.database import lock
from runner.ledger.tables import snapshots


def add(connection: sa.Connection, archive: bytes) -> str:
    snapshot_id = hashlib.sha256(archive).hexdigest()[:32]
    lock(connection, "snapshots")
    if not connection.scalar(sa.select(snapshots.c.id).where(snapshots.c.id == snapshot_id)):
        connection.execute(snapshots.insert().values(id=snapshot_id, archive=archive))
    return snapshot_id


def get(connection: sa.Connection, snapshot_id: str) -> bytes | None:
    archive: bytes | None = connection.scalar(sa.select(snapshots.c.archive).where(snapshots.c.id == snapshot_id))
    return archive
