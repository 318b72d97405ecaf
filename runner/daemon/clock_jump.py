"""Notices when the machine slept, the process was stopped, or the clock was set. All of them count as downtime."""

import threading
from datetime import datetime, timedelta

from runner.core import events
from runner.core.times import now

_LONGEST_PAUSE = timedelta(seconds=5)
_LATEST_ON_TIME = timedelta(seconds=60)


class ClockJumpDetector:
    def __init__(self, awake_since: datetime | None = None) -> None:
        self._lock = threading.Lock()
        self._last = now()
        self.awake_since = awake_since or self._last

    def beat(self) -> datetime:
        """Call it every second or so. Gives the time from which a slot that is due counts as on time."""
        with self._lock:
            moment = now()
            if abs(gap := moment - self._last) > _LONGEST_PAUSE:
                events.warning("clock.jumped", seconds=round(gap.total_seconds()))
                self.awake_since = moment
            self._last = moment
            return max(self.awake_since, moment - _LATEST_ON_TIME)
