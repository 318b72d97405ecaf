"""The writes that every step and model call makes.

SQLAlchemy takes several times as long to hand SQLite a small statement as SQLite takes to run it, and all other
writers wait meanwhile. So there it only compiles them, once. Values still pass through their columns' types.
"""

from collections.abc import Callable, Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from runner.ledger.database import driver_of

_SQLITE = sqlite.dialect(paramstyle="named")


class Prepared:
    def __init__(self, statement: sa.Insert | sa.Update | sa.TextClause) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def execute(self, connection: sa.Connection, values: Mapping[str, Any]) -> int:
        """Gives the number of rows that it changed."""
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, values).rowcount
        return int(self._on_sqlite(connection, values).rowcount)

    def insert(self, connection: sa.Connection, values: Mapping[str, Any]) -> int:
        """Gives the new row's serial id."""
        if connection.dialect.name != "sqlite":
            key: Any = connection.execute(self._statement, values).inserted_primary_key
            return int(key[0])
        return int(self._on_sqlite(connection, values).lastrowid)

    def _on_sqlite(self, connection: sa.Connection, values: Mapping[str, Any]) -> Any:
        if (names := tuple(values)) not in self._compiled:
            self._compiled[names] = _Compiled(self._statement, names)
        compiled = self._compiled[names]
        return driver_of(connection).execute(compiled.sql, compiled.bind(values))


class _Compiled:
    def __init__(self, statement: sa.Insert | sa.Update | sa.TextClause, names: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=_SQLITE, column_keys=list(names))
        self.sql = str(compiled)
        self._defaults = {name: bind.value for name, bind in compiled.binds.items() if not bind.required}
        for column in statement.table.c if isinstance(statement, sa.Insert) else ():
            if column.default is not None:
                assert isinstance(column.default, sa.ColumnDefault) and column.default.is_scalar, column
                self._defaults[column.key] = column.default.arg
        self._encoders: dict[str, Callable[[Any], Any]] = {
            name: encode for name, bind in compiled.binds.items() if (encode := bind.type.bind_processor(_SQLITE))
        }

    def bind(self, values: Mapping[str, Any]) -> dict[str, Any]:
        bound = {**self._defaults, **values}
        for name, encode in self._encoders.items():
            bound[name] = encode(bound[name])
        return bound
