"""Each kind of target is the module of its key, with `send(target, letter)` and `check(target)`."""

import importlib

from runner.delivery.letter import Letter
from runner.kinds.targets import Target


def send(target: Target, letter: Letter) -> str:
    """Gives where a file was saved, else nothing. Raises Undelivered, or RunError for a secret that is not set."""
    detail: str = importlib.import_module(f"{__package__}.{target.key}").send(target, letter)
    return detail


def check(target: Target) -> None:
    """Raises as `send` would, for what can be seen without sending anything."""
    importlib.import_module(f"{__package__}.{target.key}").check(target)
