"""Threads that never keep the process from ending, as those of the standard pool would."""

import functools
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from runner.core.environment import in_this_repo

T = TypeVar("T")
_Inbox = queue.SimpleQueue[Callable[[], None]]


def in_background(work: Callable[[], T]) -> Future[T]:
    """It starts at once, however many others are stuck."""
    outcome: Future[T] = Future()
    threading.Thread(target=in_this_repo(_fulfil), args=(outcome, work), daemon=True).start()
    return outcome


def _fulfil(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:  # noqa: BLE001 - raised again in the thread that waits
        outcome.set_exception(error)


class ReusedThreads:
    """For work that comes often and keeps nothing in its thread. A thread ends once it has been idle for a while."""

    def __init__(self, idle_seconds: float = 1) -> None:
        self._idle_seconds = idle_seconds
        self._idle: list[_Inbox] = []
        if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
            os.register_at_fork(after_in_child=self._idle.clear)

    def start(self, work: Callable[[], T]) -> Future[T]:
        """As `in_background`, on an idle thread if there is one."""
        outcome: Future[T] = Future()
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = _Inbox()
            threading.Thread(target=self._serve, args=(inbox,), daemon=True).start()
        inbox.put(functools.partial(in_this_repo(_fulfil), outcome, work))
        return outcome

    def _serve(self, inbox: _Inbox) -> None:
        while True:
            try:
                inbox.get(timeout=self._idle_seconds)()
            except queue.Empty:
                try:
                    self._idle.remove(inbox)
                except ValueError:  # it has just been chosen, and its work is on the way
                    continue
                return
            self._idle.append(inbox)
