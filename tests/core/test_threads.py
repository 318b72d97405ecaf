import queue
import threading

from runner.core import threads


def test_work_that_is_stuck_holds_up_no_other():
    everyone = threading.Barrier(40, timeout=60)
    outcomes = [threads.in_background(everyone.wait) for _ in range(40)]
    assert sorted(outcome.result(60) for outcome in outcomes) == list(range(40))


def test_an_error_reaches_the_one_who_waits():
    assert isinstance(threads.in_background(queue.SimpleQueue().get_nowait).exception(60), queue.Empty)
