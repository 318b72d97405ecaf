"""What a run in progress writes down, so that it can be resumed by anyone at any point."""

import contextlib
import dataclasses
from collections.abc import Iterator

import sqlalchemy as sa

from runner.base.records import ToolCall
from runner.base.steps import Step
from runner.base.values import Value
from runner.ledger import runs
from runner.ledger.database import Database
from runner.ledger.tables import checkpoints, steps, tool_calls

_BLANK = vars(Step(key="", node="", scope="", position=[]))
_REQUIRED = {"key", "node", "scope", "position"}
_UPDATE_STEP = steps.update().where(steps.c.run_id == sa.bindparam("run"), steps.c.key == sa.bindparam("this"))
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
            if not connection.execute(_UPDATE_STEP, {"run": self.run.id, "this": step.key, "step": told}).rowcount:
                connection.execute(steps.insert(), {"run_id": self.run.id, "key": step.key, "step": told})

    def save_inputs(self, inputs: dict[str, Value]) -> None:
        if inputs != self.run.inputs:
            with self.write() as connection:
                runs.update(connection, self.run.id, inputs=inputs)

    def tool_calls(self, *conditions: sa.ColumnElement[bool]) -> list[ToolCall]:
        query = sa.select(tool_calls.c.call).where(tool_calls.c.run_id == self.run.id, *conditions)
        with self.database.read() as connection:
            return [ToolCall(**stored) for stored in connection.scalars(query)]

    def tool_call(self, key: str) -> ToolCall | None:
        return next(iter(self.tool_calls(tool_calls.c.key == key)), None)

    def save_tool_call(self, key: str, call: ToolCall) -> None:
        this = tool_calls.update().where(tool_calls.c.run_id == self.run.id, tool_calls.c.key == key)
        with self.write() as connection:
            if not connection.execute(this.values(call=vars(call))).rowcount:
                connection.execute(tool_calls.insert().values(run_id=self.run.id, key=key, call=vars(call)))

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
