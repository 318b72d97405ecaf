import contextvars
import queue
import threading

import pytest

from runner.core import threads
from tests.support.project import until

either_way = pytest.mark.parametrize("start", [threads.in_background, threads.ReusedThreads().start])


@either_way
def test_work_that_is_stuck_holds_up_no_other(start):
    everyone = threading.Barrier(40, timeout=60)
    outcomes = [start(everyone.wait) for _ in range(40)]
    assert sorted(outcome.result(60) for outcome in outcomes) == list(range(40))


@either_way
def test_an_error_reaches_the_one_who_waits(start):
    assert isinstance(start(queue.SimpleQueue().get_nowait).exception(60), queue.Empty)


def test_a_thread_is_used_again_with_nothing_left_of_its_last_work():
    reused, mark, used = threads.ReusedThreads(60), contextvars.ContextVar("mark", default=False), []

    def work():
        found = mark.get()
        mark.set(True)
        used.append(threading.current_thread())
        return found

    while len(set(used)) == len(used) < 100:
        assert reused.start(work).result(60) is False
    assert len(set(used)) < len(used)


def test_idle_threads_end_and_lose_no_work_as_they_do():
    reused = threads.ReusedThreads(0.0001)
    used = [reused.start(threading.current_thread).result(60) for _ in range(200)]
    until(lambda: not any(thread.is_alive() for thread in used))
