"""What the server needs from the daemon that it runs in."""

from collections.abc import Callable
from dataclasses import dataclass

from runner.ledger.state import State
from runner.runs.admission import Live


@dataclass(frozen=True)
class Backend:
    state: State
    live: Callable[[], Live | None]
    """The files that new runs get, once a commit is applied."""
    faults: Callable[[], list[str]]
    """Why the scheduler is unhealthy."""
    wake: Callable[[], None]
    """Called after each action, so that a queued run starts at once."""
