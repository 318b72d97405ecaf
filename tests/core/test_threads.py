import contextvars
import queue
import subprocess
import sys
import threading

import pytest

from runner.core import threads
from tests.support.project import until


@pytest.fixture(autouse=True)
def quick_to_leave(monkeypatch):
    monkeypatch.setattr(threads, "_IDLE_SECONDS", 0.001)


def test_work_that_is_stuck_holds_up_no_other():
    everyone = threading.Barrier(40, timeout=60)
    for _ in range(5):  # some rounds meet threads that are idle, or just leaving
        outcomes = [threads.in_background(everyone.wait) for _ in range(40)]
        assert sorted(outcome.result(60) for outcome in outcomes) == list(range(40))


def test_an_error_reaches_the_one_who_waits():
    assert isinstance(threads.in_background(queue.SimpleQueue().get_nowait).exception(60), queue.Empty)


def test_work_leaves_no_context_to_the_next_and_idle_threads_end():
    variable, used = contextvars.ContextVar("variable", default=None), set()

    def work():
        used.add(threading.current_thread())
        return variable.set(1).old_value

    assert [threads.in_background(work).result(60) for _ in range(50)] == [contextvars.Token.MISSING] * 50
    until(lambda: not any(thread.is_alive() for thread in used))


def test_a_forked_child_does_not_count_on_its_parents_threads():
    program = """if True:
        import os, time
        from runner.core import threads
        threads.in_background(int).result()
        while not threads._idle._value:
            time.sleep(0.01)
        os._exit(os.waitstatus_to_exitcode(os.wait()[1]) if os.fork() else threads.in_background(lambda: 7).result(30))
    """
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 7
