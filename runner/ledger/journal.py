"""What a run in progress writes down, so that it can be resumed by anyone at any point."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import sqlalchemy as sa

from runner.content.values import Value
from runner.core.deadline import Stopwatch
from runner.ledger import runs, tables
from runner.ledger.codec import STEP, TOOL_CALL
from runner.ledger.columns import restored
from runner.ledger.database import Database
from runner.ledger.prepared import Prepared
from runner.ledger.tables import steps, tool_calls
from runner.records.run import ToolCall
from runner.records.steps import Step

T = TypeVar("T")
_BLANK = STEP.encode(Step(key="", node="", scope="", position=[]))
_REQUIRED = {"key", "node", "scope", "position"}
# As text, since both databases spell it alike, and SQLAlchemy has a construct for each.
_PUT_STEP = Prepared(
    sa.text(
        "INSERT INTO steps (run_id, key, step) VALUES (:run, :key, :step) "
        "ON CONFLICT (run_id, key) DO UPDATE SET step = excluded.step"
    ).bindparams(sa.bindparam("step", type_=steps.c.step.type))
)


class Claimed:
    """Base of what writes on behalf of one claim on a run."""

    def __init__(self, database: Database, run: runs.RunRow, stopwatch: Stopwatch | None = None) -> None:
        self.database, self.run, self._stopwatch = database, run, stopwatch

    def insist(self, work: Callable[[sa.Connection], T], *, sync: bool = True) -> T:
        """Not fenced. The run's time limits stand still while it waits, or they would throw away what it stores."""
        return self.database.insist(work, sync=sync, pausing=self._stopwatch)

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self.database.write(sync=False) as connection:
            self.hold(connection)
            yield connection

    def insist_fenced(self, work: Callable[[sa.Connection], object]) -> None:
        """Waits for the ledger, or a function or a tool that has ended would be run again."""

        def fenced(connection: sa.Connection) -> None:
            self.hold(connection)
            work(connection)

        self.insist(fenced, sync=False)

    def hold(self, connection: sa.Connection) -> None:
        runs.fence(connection, self.run)


class StepJournal(Claimed):
    def steps(self) -> list[Step]:
        with self.database.read() as connection:
            return read_steps(connection, self.run.id, restored(steps.c.step))

    def inputs(self) -> tuple[dict[str, Value], dict[str, Value]]:
        """All that the run started with, and those that its trigger gave in place of its schedule's."""
        columns = map(restored, (tables.runs.c.inputs, tables.runs.c.given_inputs))
        with self.database.read() as connection:
            inputs, given = connection.execute(sa.select(*columns).where(tables.runs.c.id == self.run.id)).one()
        return inputs, given or {}

    def save_step(self, step: Step) -> None:
        told = {name: value for name, value in STEP.encode(step).items() if name in _REQUIRED or value != _BLANK[name]}
        self.insist_fenced(
            lambda connection: _PUT_STEP.execute(connection, {"run": self.run.id, "key": step.key, "step": told})
        )

    def save_inputs(self, inputs: dict[str, Value]) -> None:
        if inputs != self.run.inputs:
            with self.write() as connection:
                runs.update(connection, self.run.id, inputs=inputs)

    def tool_calls(self, *conditions: sa.ColumnElement[bool]) -> list[ToolCall]:
        query = sa.select(restored(tool_calls.c.call)).where(tool_calls.c.run_id == self.run.id, *conditions)
        with self.database.read() as connection:
            return [TOOL_CALL.decode(stored) for stored in connection.scalars(query)]

    def tool_call(self, key: str) -> ToolCall | None:
        return next(iter(self.tool_calls(tool_calls.c.key == key)), None)

    def save_tool_call(self, key: str, call: ToolCall) -> None:
        stored = TOOL_CALL.encode(call)
        this = tool_calls.update().where(tool_calls.c.run_id == self.run.id, tool_calls.c.key == key)

        def put(connection: sa.Connection) -> None:
            if not connection.execute(this.values(call=stored)).rowcount:
                connection.execute(tool_calls.insert().values(run_id=self.run.id, key=key, call=stored))

        self.insist_fenced(put)


def read_steps(connection: sa.Connection, run_id: str, column: sa.ColumnElement[Any] = steps.c.step) -> list[Step]:
    query = sa.select(column).where(steps.c.run_id == run_id).order_by(steps.c.id)
    return [STEP.decode(stored) for stored in connection.scalars(query)]
