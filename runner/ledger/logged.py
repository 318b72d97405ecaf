"""A transaction whose events are logged only once it is stored, so the log never tells of what did not happen."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from contextvars import ContextVar

import sqlalchemy as sa

from runner.core.events import LOGGER
from runner.ledger.database import Database

_held: ContextVar[list[Callable[[], None]] | None] = ContextVar("held", default=None)


def _let_through(record: logging.LogRecord) -> bool:
    if (held := _held.get()) is not None:
        held.append(lambda: LOGGER.handle(record))
    return held is None


def once_stored(tell: Callable[[], None]) -> None:
    """At the end of the `logged_write` that this thread is in, or else now."""
    if (held := _held.get()) is None:
        return tell()
    held.append(tell)


LOGGER.addFilter(_let_through)


@contextlib.contextmanager
def logged_write(database: Database) -> Iterator[sa.Connection]:
    held: list[Callable[[], None]] = []
    token = _held.set(held)
    try:
        with database.write() as connection:
            yield connection
    finally:
        _held.reset(token)
    for tell in held:
        tell()
