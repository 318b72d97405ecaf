"""Threads that are used again, and that never keep the process from ending, as those of the standard pool would."""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from runner.core.environment import in_this_repo

T = TypeVar("T")
_IDLE_SECONDS = 5
_jobs: "queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]]" = queue.SimpleQueue()
_idle = threading.Semaphore(0)
"""Counts the threads that wait for a job and have not been promised one."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """It starts at once, however many others are stuck."""
    outcome: Future[T] = Future()
    if not _idle.acquire(blocking=False):
        threading.Thread(target=_serve, daemon=True).start()
    _jobs.put((in_this_repo(work), outcome))
    return outcome


def _serve() -> None:
    while True:
        try:
            _do(*_jobs.get(timeout=_IDLE_SECONDS))
        except queue.Empty:
            if _idle.acquire(blocking=False):
                return
        else:
            _idle.release()


def _do(work: Callable[[], Any], outcome: Future[Any]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:  # noqa: BLE001 - raised again in the thread that waits
        outcome.set_exception(error)


def _forget_threads() -> None:
    """A program that uses Cronograph may fork, and its child has none of them."""
    global _jobs, _idle
    _jobs, _idle = queue.SimpleQueue(), threading.Semaphore(0)


os.register_at_fork(after_in_child=_forget_threads)
