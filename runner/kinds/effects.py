"""What a node, a tool or a source reads, sends and changes."""

from typing import NamedTuple


class Effects(NamedTuple):
    """The defaults say that nothing is known. What waits for a person each time states no `sends` or `changes`."""

    outside_text: bool = False
    """Whether it gives text that a stranger may have written."""
    private_data: bool = False
    sends: bool = False
    """Whether what it is given can reach a stranger."""
    held_by_hosts: bool = False
    """Whether it sends only because a model picks the host, which `policy.hosts` prevents."""
    changes: bool = False
    """Whether it has a side effect outside the run."""
    steerable: bool = False
    """Whether text that it reads can decide what it does."""
    assumed: bool = False
    """Whether this is only what such a thing may do. Lint then warns of it beside another, and never alone."""
