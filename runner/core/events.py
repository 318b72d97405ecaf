"""Things that an operator should know. The daemon writes them as JSON lines; other commands say them their own way."""

import logging
from functools import partial
from typing import Any

LOGGER = logging.getLogger("cronograph")
LOGGER.addHandler(logging.NullHandler())


def _log(level: int, event: str, **fields: Any) -> None:
    """With `traceback=True`, inside an `except`, it also shows where that came from."""
    LOGGER.log(level, event, exc_info=fields.pop("traceback", False), extra={"fields": fields})


info, warning, error = (partial(_log, level) for level in (logging.INFO, logging.WARNING, logging.ERROR))
