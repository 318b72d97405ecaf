"""Threads that never keep the process from ending, as those of the standard pool would."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from runner.core.environment import in_this_repo

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """It starts at once, however many others are stuck."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001 - raised again in the thread that waits
            outcome.set_exception(error)

    threading.Thread(target=in_this_repo(run), daemon=True).start()
    return outcome
