"""Which hosts may be read, and how many requests each gets at once."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from runner.base.deadline import Deadline

MAX_PER_HOST = 16
MAX_IN_ALL = 64

_turns = threading.Condition()
_under_way: Counter[str] = Counter()


def host_allowed(host: str, allowed: Sequence[str] | None) -> bool:
    """Whether a host name, without its port, fits one of the `policy.hosts` globs. None allows any."""
    return allowed is None or any(fnmatchcase(_plain(host), _plain(glob)) for glob in allowed)


def _plain(host: str) -> str:
    return host.lower().removesuffix(".")


@contextmanager
def turn_at(host: str, deadline: Deadline) -> Iterator[None]:
    """Wait until this process may send the host one more request."""
    with _turns:
        while _under_way[host] >= MAX_PER_HOST or _under_way.total() >= MAX_IN_ALL:
            deadline.check()
            _turns.wait(min(deadline.remaining, 0.2))
        _under_way[host] += 1
    try:
        yield
    finally:
        with _turns:
            _under_way.subtract([host])
            if not _under_way[host]:
                del _under_way[host]
            _turns.notify_all()
