"""Works through the outbox, several messages at a time, so that one target that hangs delays no other."""

import threading
import time
from collections import Counter

from runner.daemon.fault_reporter import FaultReporter
from runner.ledger import outbox
from runner.ledger.state import State
from runner.outbox.sending import send_one

_AT_ONCE = 64
_AT_ONCE_TO_A_TARGET = 4


class OutboxWorker:
    def __init__(self, state: State, reporter: FaultReporter) -> None:
        self._state, self._reporter = state, reporter
        self._senders: dict[int, tuple[outbox.Entry, threading.Thread]] = {}
        self._started = False
        self._lock = threading.Lock()

    def round(self) -> None:
        with self._lock:
            if not self._started:
                with self._state.database.write() as connection:
                    outbox.make_all_due(connection)
                self._started = True
            self._senders = {key: sending for key, sending in self._senders.items() if sending[1].is_alive()}
            with self._state.database.read() as connection:
                due = [entry for entry in outbox.due(connection) if entry.id not in self._senders]
            # A lease may have run out only because its sender could not reach the ledger to say that it is done.
            if self._reporter.recent_faults(of_ledger=True):
                due = [entry for entry in due if not entry.leased_until]
            busy = Counter((entry.schedule, entry.target) for entry, _ in self._senders.values())
            for entry in due:
                if len(self._senders) < _AT_ONCE and busy[entry.schedule, entry.target] < _AT_ONCE_TO_A_TARGET:
                    busy[entry.schedule, entry.target] += 1
                    sender = threading.Thread(target=self._send, args=[entry.id], daemon=True)
                    sender.start()
                    self._senders[entry.id] = entry, sender

    def _send(self, entry: int) -> None:
        with self._reporter.reported("send from the outbox"):
            send_one(self._state, entry)

    def drain(self, seconds: float) -> None:
        """One last round, for what the runs that have just ended left. What it does not finish stays pending."""
        give_up = time.monotonic() + seconds
        with self._reporter.reported("send from the outbox"):
            self.round()
        for _, sender in list(self._senders.values()):
            sender.join(max(0, give_up - time.monotonic()))
