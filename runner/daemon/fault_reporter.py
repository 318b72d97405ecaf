"""The daemon's own faults, such as a full disk or a locked ledger. It logs them, alerts, and carries on."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from runner.core import events
from runner.core.disk import DiskFull, no_room_hint
from runner.core.errors import CronographError
from runner.core.times import iso, now
from runner.kinds.target import TARGET, Message
from runner.ledger.database import LedgerError, LedgerLost
from runner.ledger.state import State
from runner.outbox.alerts import Address, Alert, raise_alert
from runner.security.secrets import redact

_LOG_EVERY_SECONDS = 60
_ALERT_EVERY_SECONDS = 3600
_RESEND_SECONDS = 30
_CALM_AFTER_SECONDS = 15


class FaultReporter:
    def __init__(self, state: State, addresses: Callable[[], list[Address]]) -> None:
        self._state, self._addresses = state, addresses
        self._last: dict[str, float] = {}
        self._calm_at = 0.0
        self._latest: dict[bool, tuple[float, str]] = {}
        """By whether it was the ledger's: until when a fault counts as recent, and what it was."""
        self._lock = threading.Lock()

    @property
    def recent(self) -> bool:
        return time.monotonic() < self._calm_at

    def recent_faults(self, *, of_ledger: bool) -> list[str]:
        """The latest fault of that kind, if it has just happened."""
        until, fault = self._latest.get(of_ledger, (0.0, ""))
        return [fault] if time.monotonic() < until else []

    @property
    def any_reported(self) -> bool:
        return bool(self._calm_at)

    @contextlib.contextmanager
    def reported(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - each task is tried again, and one must not end the others
            self.report(doing, error)

    def report(self, doing: str, error: Exception) -> None:
        foreseen = isinstance(error, CronographError | OSError)
        reason = str(error) if foreseen else f"{type(error).__name__}: {error}"
        if hint := no_room_hint(error):
            reason = f"{reason.rstrip('.')}. {hint}"
        self._calm_at = time.monotonic() + _CALM_AFTER_SECONDS
        self._latest[isinstance(error, LedgerError)] = self._calm_at, redact(f"The daemon cannot {doing}. {reason}")
        if self._is_due(f"log {doing}", _LOG_EVERY_SECONDS):
            events.error("daemon.trouble", doing=doing, error=reason, traceback=not foreseen)
        title, outlook = f"The daemon cannot {doing}", "It keeps trying, and finished work is not lost."
        if lost := isinstance(error, LedgerLost):
            title, outlook = "The daemon has lost its ledger", ""
        # A lesser fault earlier in the hour must not hold these back.
        full = isinstance(error, DiskFull) or no_room_hint(error)
        gravity = "loss" if lost else "storage" if full or isinstance(error, LedgerError) else "trouble"
        if self._addresses() and self._is_due(f"alert of {gravity}", _ALERT_EVERY_SECONDS):
            alert = Alert(kind="daemon", about=f"{iso(now())} {title}", title=title, lines=(reason, outlook))
            threading.Thread(target=self._send, args=[alert], daemon=True).start()

    def _is_due(self, what: str, every: float) -> bool:
        with self._lock:
            due = what not in self._last or time.monotonic() - self._last[what] > every
            if due:
                self._last[what] = time.monotonic()
            return due

    def _send(self, alert: Alert) -> None:
        """Past the outbox, which is likely to be what is broken. What cannot be sent goes there once it works."""
        unsent, give_up = self._addresses(), time.monotonic() + _ALERT_EVERY_SECONDS  # when the next one is due
        while (unsent := self._try(alert, unsent)) and time.monotonic() < give_up:
            with contextlib.suppress(LedgerError):
                with self._state.database.write() as connection:
                    raise_alert(connection, alert, unsent)
                return
            time.sleep(_RESEND_SECONDS)

    def _try(self, alert: Alert, addresses: list[Address]) -> list[Address]:
        """Gives those that it did not reach."""
        unsent = []
        for address in addresses:
            try:
                message = Message(key=alert.key(address), out=self._state.out, **redact(alert.message()))
                TARGET.convert(alert.addressed(address)).send(message)
            except CronographError as error:
                events.warning("alert.pending", kind=alert.kind, title=alert.title, error=str(error))
                unsent.append(address)
            else:
                events.info("alert.sent", kind=alert.kind, title=alert.title)
        return unsent
