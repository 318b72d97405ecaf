"""What a run in progress writes down, so that it can be resumed by anyone at any point."""

import contextlib
import dataclasses
from collections.abc import Iterator

import sqlalchemy as sa

from runner.base.steps import Step
from runner.ledger import runs
from runner.ledger.database import Database
from runner.ledger.tables import checkpoints, steps

_BLANK = vars(Step(key="", node="", scope="", position=[]))
_REQUIRED = {"key", "node", "scope", "position"}
_DELETE_STEP = steps.delete().where(steps.c.run_id == sa.bindparam("run_id"), steps.c.key == sa.bindparam("key"))
_THIS_CHECKPOINT = sa.and_(checkpoints.c.run_id == sa.bindparam("run"), checkpoints.c.scope == sa.bindparam("place"))
_UPDATE_CHECKPOINT = checkpoints.update().where(_THIS_CHECKPOINT)
_SELECT_CHECKPOINT = sa.select(checkpoints.c.data).where(_THIS_CHECKPOINT)


class Claimed:
    """Base of what writes on behalf of one claim on a run."""

    def __init__(self, database: Database, run: runs.RunRow) -> None:
        self.database, self.run = database, run

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self.database.write(sync=False) as connection:
            runs.fence(connection, self.run)
            yield connection


class StepJournal(Claimed):
    def steps(self) -> list[Step]:
        with self.database.read() as connection:
            return read_steps(connection, self.run.id)

    def save_step(self, step: Step) -> None:
        fields = {f.name: getattr(step, f.name) for f in dataclasses.fields(step)}
        told = {name: value for name, value in fields.items() if name in _REQUIRED or value != _BLANK[name]}
        with self.write() as connection:
            connection.execute(_DELETE_STEP, {"run_id": self.run.id, "key": step.key})
            connection.execute(steps.insert(), {"run_id": self.run.id, "key": step.key, "step": told})

    def checkpoint(self, scope: str) -> bytes | None:
        with self.database.read() as connection:
            data: bytes | None = connection.scalar(_SELECT_CHECKPOINT, {"run": self.run.id, "place": scope})
        return data

    def save_checkpoint(self, scope: str, data: bytes) -> None:
        with self.write() as connection:
            if not connection.execute(_UPDATE_CHECKPOINT, {"run": self.run.id, "place": scope, "data": data}).rowcount:
                connection.execute(checkpoints.insert(), {"run_id": self.run.id, "scope": scope, "data": data})


def read_steps(connection: sa.Connection, run_id: str) -> list[Step]:
    query = sa.select(steps.c.step).where(steps.c.run_id == run_id).order_by(steps.c.id)
    return [Step(**stored) for stored in connection.scalars(query)]
