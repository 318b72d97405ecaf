"""The edge notation: `node[.port] -> node[.port]`, and chains of it."""

import functools
import itertools
import re
from typing import NamedTuple

from runner.kinds.fields import NAME_PATTERN

_END = re.compile(rf"({NAME_PATTERN[1:-1]})(?:\.({NAME_PATTERN[1:-1]}))?")


class Edge(NamedTuple):
    source: str
    source_port: str
    target: str
    target_port: str
    entry: int
    """Its place in the file's `edges` list. A chain's edges share one."""

    def __str__(self) -> str:
        source = self.source if self.source_port == "out" else f"{self.source}.{self.source_port}"
        target = self.target if self.target_port == "in" else f"{self.target}.{self.target_port}"
        return f"{source} -> {target}"


def parse_chain(text: str, entry: int) -> list[Edge]:
    """Raises ValueError with the reason."""
    return [Edge(*ends, entry) for ends in _links(text)]


@functools.lru_cache(256)  # lint reads each, and then the workflow is built from them
def _links(text: str) -> list[tuple[str, str, str, str]]:
    parts = [part.strip() for part in text.split("->")]
    if len(parts) < 2:
        raise ValueError("it has no `->`")
    ends = []
    for place, part in enumerate(parts):
        if not (end := _END.fullmatch(part)):
            raise ValueError(f"{part!r} is not a node or node.port" if part else "an arrow has nothing on one side")
        if end[2] and 0 < place < len(parts) - 1:
            raise ValueError(f"{part!r} names a port in the middle of a chain")
        ends.append(end)
    return [(a[1], a[2] or "out", b[1], b[2] or "in") for a, b in itertools.pairwise(ends)]
