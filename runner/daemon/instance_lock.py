"""A daemon's place in a state folder. It is held by a file lock, so a restart gets it back, and its name with it."""

import contextlib
import itertools
import secrets
import socket
from collections.abc import Iterator

import filelock

from runner.core.files import write_atomically
from runner.ledger.state import State


@contextlib.contextmanager
def lock_instance(state: State) -> Iterator[str]:
    """Gives the worker's name. The queue recovers at once what the last holder of that name left."""
    if not state.shared:
        with state.sole_daemon():
            yield "local"
        return
    state.prepare()
    for number in itertools.count(1):
        lock = filelock.FileLock(state.home / f"worker-{number}.lock")
        with contextlib.suppress(filelock.Timeout):
            held = lock.acquire(blocking=False)
            break
    with held:
        tag = state.home / f"worker-{number}.id"  # random, since two machines may have one host name
        if not tag.exists():
            write_atomically(tag, secrets.token_hex(4).encode())
        yield f"{socket.gethostname()}-{tag.read_text()}"
