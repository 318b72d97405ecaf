import threading

import pytest

from runner.ledger import runs
from runner.ledger.state import State
from runner.runs.claim_watch import watching
from tests.support.project import until


@pytest.mark.parametrize(
    ("change", "is_lost"), [({"status": "cancelled"}, True), ({"epoch": 2}, True), ({"status": "succeeded"}, False)]
)
def test_a_claim_is_lost_to_others_and_not_to_the_runs_own_end(project, change, is_lost):
    database, lost = State(project.root).database, threading.Event()
    with database.write() as connection:
        run = runs.claim(connection, runs.add(connection, workflow="w", trigger="manual", status="queued"))
        runs.update(connection, run.id, **change)
    before = set(threading.enumerate())
    with watching(database, run, lost):
        until(lambda: set(threading.enumerate()) <= before)
    assert lost.is_set() == is_lost
