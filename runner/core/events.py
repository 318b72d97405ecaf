"""Things that an operator should know. The daemon writes them as JSON lines; other commands say them their own way."""

import logging
from typing import Any

LOGGER = logging.getLogger("cronograph")
LOGGER.addHandler(logging.NullHandler())


def info(event: str, **fields: Any) -> None:
    LOGGER.info(event, extra={"fields": fields})


def warning(event: str, **fields: Any) -> None:
    LOGGER.warning(event, extra={"fields": fields})


def error(event: str, **fields: Any) -> None:
    """With `traceback=True`, inside an `except`, it also shows where that came from."""
    LOGGER.error(event, exc_info=fields.pop("traceback", False), extra={"fields": fields})
