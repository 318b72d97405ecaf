"""Work that the daemon repeats. Each task has a thread, so that one that is stuck holds up no other."""

import threading
from collections.abc import Callable

from runner.daemon.fault_reporter import FaultReporter


class Task(threading.Thread):
    def __init__(
        self, doing: str, every: float, work: Callable[[], object], reporter: FaultReporter, *, at_once: bool = True
    ) -> None:
        super().__init__(name=doing, daemon=True)
        self._every, self._work, self._reporter = every, work, reporter
        self._woken, self._stopped = threading.Event(), False
        if at_once:
            self._woken.set()
        self.start()

    def run(self) -> None:
        while True:
            self._woken.wait(self._every)
            self._woken.clear()
            if self._stopped:
                return
            with self._reporter.reported(self.name):
                self._work()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self._woken.set()
