"""A span, with none of the SDK in it."""

import hashlib
import time
from dataclasses import dataclass, field

Attribute = str | bool | int | float | list[str] | None
"""None leaves it out."""


@dataclass
class Span:
    name: str
    attributes: dict[str, Attribute] = field(default_factory=dict)
    is_client: bool = False
    id: int | None = None
    """None for a random one. Only a span that has children needs more."""
    parent: int | None = None
    start: float = field(default_factory=time.time)
    end: float | None = None
    error: tuple[str, str] | None = None
    """Its kind, and its message, which counts as text."""
    text: dict[str, object] = field(default_factory=dict)
    """Attributes that hold a run's data, and are sent only if that is asked for."""


def derived_id(size: int, *parts: object) -> int:
    """The same in every process, so that a run's trace needs nothing stored."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:size])
