"""Which hosts may be read, and how many requests each gets at once."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from runner.core.deadline import Deadline

MAX_PER_HOST = 16
"""Limit: Up to {} requests go to one host at once, and {MAX_IN_ALL} to all hosts. The others wait their turn."""
MAX_IN_ALL = 64

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python calls these global: protocol assignments (before 3.11.10), and Azure's address for a machine's own host.
_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))

_turns = threading.Condition()
_under_way: Counter[str] = Counter()


def host_allowed(host: str, allowed: Sequence[str] | None) -> bool:
    """Whether a host name, without its port, fits one of the `policy.hosts` globs. None allows any."""
    return allowed is None or any(fnmatchcase(_plain(host), _plain(glob)) for glob in allowed)


def _plain(host: str) -> str:
    return host.lower().removesuffix(".")


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet. One that carries an IPv4 address is judged by that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(carried)) if carried else ip.is_global and ip in _GLOBAL_UNICAST
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _INTERNAL)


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
