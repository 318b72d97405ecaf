import threading

import dbos._queue
from dbos import DBOS

from runner.daemon.queue import RunQueue
from runner.ledger.state import State
from tests.support.project import until


def test_a_job_is_lost_once_it_has_ended_or_was_taken_and_could_not_start(project, monkeypatch):
    database, taken, working, go = State(project.root).database, [], [], threading.Event()
    start_job = dbos._queue.execute_dequeued_workflow

    def start_unless_the_disk_is_full(dbos, status, *more):
        taken.append(status["workflow_uuid"])
        if taken[-1].startswith("stuck"):
            raise OSError(28, "No space left on device")
        start_job(dbos, status, *more)

    monkeypatch.setattr(dbos._queue, "execute_dequeued_workflow", start_unless_the_disk_is_full)
    queue = RunQueue(database, "local", lambda run, job: working.append(job) or go.wait(600), concurrency=8)
    try:
        queue.start(None)
        with database.write() as connection:
            stuck, busy = (queue.enqueue(connection, name) for name in ("stuck", "busy"))
            jobs = [stuck, busy, queue.enqueue(connection, "later", delay=3600)]
        queue.hurry()
        until(lambda: len(taken) == 2 and working)
        assert [queue.lost(jobs), queue.lost(jobs)] == [set(), {stuck}]
        go.set()
        until(lambda: queue.lost(jobs) == {stuck, busy})
    finally:
        go.set()
        DBOS.destroy(destroy_registry=True)
