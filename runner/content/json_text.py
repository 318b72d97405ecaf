"""JSON from a model or a person, read strictly enough that it has one meaning and can be written again."""

import json
import math

from runner.content.values import Value

_DEEPEST = 50
"""Limit: JSON from outside, such as an event, may nest {} levels deep. Deeper JSON is refused."""


def read_json(text: str) -> Value:
    """Raises ValueError."""
    try:
        value = json.loads(text, parse_constant=_finite, parse_float=_finite, object_pairs_hook=_object)
    except RecursionError:
        raise ValueError(f"it is nested over {_DEEPEST} levels deep") from None
    level = [value]
    for _ in range(_DEEPEST + 1):
        holders = (held for held in level if isinstance(held, dict | list))
        level = [inner for held in holders for inner in (held.values() if isinstance(held, dict) else held)]
    if level:
        raise ValueError(f"it is nested over {_DEEPEST} levels deep")
    return value


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written[:20]} is not a finite number")
    return number


def _object(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"the key {key[:40]!r} has two values")
    return found
