"""This daemon among others. There is no leader: each tells the ledger that it lives, and recovers the dead's runs."""

import math
import time

from runner.core import events
from runner.daemon.queue import RunQueue
from runner.ledger import outbox, workers
from runner.ledger.database import Database, LedgerError


class Peers:
    def __init__(self, database: Database, name: str, timeout: int) -> None:
        self._database, self._name, self._timeout = database, name, timeout
        self.interval = timeout / 6
        self.url: str | None = None
        """Where people reach its pages, for the links in alerts."""
        self._in_touch_since = self._last_noted = time.monotonic()

    def others_alive(self) -> bool:
        with self._database.read() as connection:
            return any(worker.name != self._name for worker in workers.alive(connection))

    def join(self) -> None:
        with self._database.write() as connection:
            workers.remove(connection, self._name)
            workers.note_alive(connection, self._name, self._timeout, self.url)
        self._in_touch_since = self._last_noted = time.monotonic()

    def note_alive(self) -> None:
        try:
            with self._database.write(sync=False) as connection:
                workers.note_alive(connection, self._name, self._timeout, self.url)
        except LedgerError:
            self._last_noted = -math.inf
            raise
        if self._lost_touch():
            self._in_touch_since = time.monotonic()
        self._last_noted = time.monotonic()

    def _lost_touch(self) -> bool:
        return time.monotonic() - self._last_noted > self._timeout / 2

    def recover(self, queue: RunQueue) -> None:
        """After an outage of the database, or our own, the others get a full time-out to show that they live."""
        busy = queue.busy_workers()  # first, since a worker joins before it takes a job
        with self._database.write(sync=False) as connection:
            in_touch = time.monotonic() - self._in_touch_since
            if self._lost_touch() or in_touch < workers.longest_timeout(connection):
                return
            dead = busy - {worker.name for worker in workers.alive(connection)} - {self._name}
            if workers.remove_dead(connection):
                outbox.make_all_due(connection, starting=False)  # frees what one on this machine was sending
        for name in sorted(dead):
            events.warning("worker.dead", worker=name, runs=queue.recover(name))

    def leave(self) -> None:
        """Whatever outlasted the drain can then move at once."""
        with self._database.write() as connection:
            workers.remove(connection, self._name)
