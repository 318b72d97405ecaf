"""This process's way to the collector. Whatever goes wrong with it is a warning, and never a run's concern."""

import atexit
import contextlib
import logging
import math
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from runner.core import events
from runner.core.environment import environment
from runner.core.errors import CronographError
from runner.security.secrets import redact_error
from runner.tracing.settings import Settings, read_settings

if TYPE_CHECKING:
    from runner.tracing.exporter import Exporter

_SECONDS_BETWEEN_WARNINGS = 3600


class Collector(NamedTuple):
    exporter: "Exporter"
    with_text: bool


_lock, _warning_lock = threading.Lock(), threading.Lock()
_opened: dict[Settings, Collector] = {}
_warned = -math.inf


def current_collector() -> Collector | None:
    """The one that this repo's variables name, if any."""
    with never_failing():
        if settings := read_settings(environment()):
            with _lock:
                if settings not in _opened:
                    _opened[settings] = _open(settings)
                return _opened[settings]
    return None


def _open(settings: Settings) -> Collector:
    from runner.tracing.exporter import Exporter

    exporter = Exporter(settings, lambda why: _warn(f"Traces did not reach the collector at {settings.host}. {why}"))
    if not _opened:
        atexit.register(flush_traces)
    return Collector(exporter, settings.with_text)


def flush_traces() -> None:
    for collector in list(_opened.values()):
        with never_failing(), contextlib.suppress(KeyboardInterrupt):
            collector.exporter.flush()


@contextlib.contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - nothing about a trace may cost a run
        _warn(f"Traces are not sent. {described(error)}")


def described(error: Exception) -> str:
    return str(error) if isinstance(error, CronographError) else redact_error(f"{type(error).__name__}: {error}")


def _warn(message: str) -> None:
    global _warned
    with _warning_lock:
        if time.monotonic() - _warned < _SECONDS_BETWEEN_WARNINGS:
            return
        _warned = time.monotonic()
        if logging.getLogger().handlers:  # the daemon, or a program that has its own log
            events.warning("tracing.failed", error=message)
        else:
            with contextlib.suppress(OSError):
                print(f"Warning: {message}", file=sys.stderr)
