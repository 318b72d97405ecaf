"""Every line that the daemon writes is JSON with an `event`, whoever wrote it."""

import logging
import sys
import threading
from typing import Any

import structlog

from runner.base.secrets import redact

log: structlog.stdlib.BoundLogger = structlog.get_logger("cronograph")


def _redact(_logger: Any, _method: str, event: Any) -> Any:
    return redact({key: value if _is_json(value) else str(value) for key, value in event.items()})


def _is_json(value: object) -> bool:
    return value is None or isinstance(value, str | int | float | list | dict)


def log_as_json() -> None:
    shared: list[Any] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso", key="time")]
    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[*shared, structlog.stdlib.add_logger_name],
        processors=[
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.format_exc_info,
            _redact,
            structlog.processors.JSONRenderer(),
        ],
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("cronograph").setLevel(logging.INFO)
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # finding none, it would add one that writes plain text
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    sys.excepthook = lambda *failure: log.critical("daemon.crashed", exc_info=failure)
    sys.unraisablehook = lambda failure: log.warning("exception.ignored", error=repr(failure.exc_value))
    threading.excepthook = lambda failure: log.error("thread.crashed", exc_info=failure.exc_value)
