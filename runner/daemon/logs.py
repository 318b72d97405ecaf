"""Every line that the daemon writes is JSON with an `event`, whoever wrote it."""

import logging
import sys
import threading
from typing import Any

import structlog

from runner.core import events
from runner.core.events import LOGGER
from runner.security.secrets import redact, redact_error


def _own_fields(_logger: Any, _method: str, event: Any) -> Any:
    """Ours name their event. A library's line is an event of one kind, with its text as the message."""
    record = event["_record"]
    if record.name == LOGGER.name:
        return {**event, **record.fields}
    return {**event, "event": "library.message", "logger": record.name, "message": event["event"]}


def _redact(_logger: Any, _method: str, event: Any) -> Any:
    quoted = {key: redact_error(str(event[key])) for key in ("message", "exception") if key in event}
    as_it_is = (str, int, float, list, dict, type(None))
    return redact({key: value if isinstance(value, as_it_is) else str(value) for key, value in event.items()} | quoted)


class _NoRepeats(logging.Filter):
    """On a full disk, the queue's library says the same thing several times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._minute, self._said = 0, set[str]()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == LOGGER.name:
            return True
        if (minute := int(record.created // 60)) != self._minute:
            self._minute, self._said = minute, set()
        gist = record.getMessage().partition("\n")[0]  # below it come a statement and its parameters, which vary
        is_new = gist not in self._said
        self._said.add(gist)
        return is_new


def log_as_json() -> None:
    shared: list[Any] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso", key="time")]
    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[*shared, _own_fields],
        processors=[
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.format_exc_info,
            _redact,
            structlog.processors.JSONRenderer(),
        ],
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    handler.addFilter(_NoRepeats())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.raiseExceptions = False  # a log on a full disk must not be followed by tracebacks in plain text
    logging.captureWarnings(True)
    LOGGER.setLevel(logging.INFO)
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # finding none, it would add one that writes plain text
    logging.getLogger("opentelemetry").propagate = False  # `tracing.failed` says it, and only once
    sys.unraisablehook = lambda failure: events.warning("exception.ignored", error=repr(failure.exc_value))
    threading.excepthook = lambda failure: events.error("thread.crashed", error=repr(failure.exc_value))
