import os
from datetime import timedelta

import pytest

from runner.core.times import now
from runner.daemon import peers
from runner.ledger import tables, workers
from runner.ledger.database import LedgerError
from runner.ledger.state import State


class Queue:
    def __init__(self, *busy):
        self.busy, self.recovered = set(busy), []

    def busy_workers(self):
        return self.busy

    def recover(self, worker):
        self.recovered.append(worker)
        return 1


@pytest.fixture
def database(project, postgres_url):
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    database = State(project.root).database
    with database.write() as connection:
        for name in ("alive", "silent"):
            workers.note_alive(connection, name, 30)
        silent = tables.workers.update().where(tables.workers.c.name == "silent")
        connection.execute(silent.values(heartbeat=now() - timedelta(hours=1)))
        connection.execute(
            tables.workers.update().where(tables.workers.c.name == "alive").values(heartbeat=now() + timedelta(hours=1))
        )
    return database


@pytest.fixture
def live_for(monkeypatch):
    clock = type("Clock", (), {"seconds": 0, "monotonic": lambda self: self.seconds})()
    monkeypatch.setattr(peers, "time", clock)

    def pass_time(us, seconds, step=5):
        for _ in range(seconds // step):
            clock.seconds += step
            us.note_alive()

    return pass_time


def test_only_silent_and_unknown_workers_lose_their_runs(database, live_for):
    us, queue = peers.Peers(database, "us", 30), Queue("us", "alive", "silent", "unknown")
    us.join()
    live_for(us, 25)
    us.recover(queue)
    assert queue.recovered == []
    live_for(us, 5)
    us.recover(queue)
    assert queue.recovered == ["silent", "unknown"]


@pytest.mark.parametrize("trouble", ["outage", "our own sleep"])
def test_after_losing_touch_the_others_get_a_full_timeout(database, live_for, monkeypatch, trouble):
    us, queue = peers.Peers(database, "us", 30), Queue("silent")
    us.join()
    live_for(us, 60)
    if trouble == "outage":
        with monkeypatch.context() as broken, pytest.raises(LedgerError):
            broken.setattr(
                workers,
                "note_alive",
                lambda link, *_: link.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())"),
            )
            us.note_alive()
        us.recover(queue)
    else:
        live_for(us, 600, step=600)
    live_for(us, 25)
    us.recover(queue)
    assert queue.recovered == []
    live_for(us, 10)
    us.recover(queue)
    assert queue.recovered == ["silent"]
