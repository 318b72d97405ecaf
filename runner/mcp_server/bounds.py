"""Keeps a result small enough for an assistant's context, and says where it cut."""

import itertools
import json
from typing import Any

from runner.content.values import Value

MOST_CHARACTERS = 50_000
"""Limit: A result that `cronograph mcp` gives to an assistant is cut to {} characters."""
_FIELDS = 50
"""An object with no more keys than this may be a record, which must keep them all."""
_STEPS = ((40_000, 500), (16_000, 200), (4000, 100), (1500, 50), (500, 50), (300, 20), (200, 5), (100, 1), (50, 0))
"""The longest text and the longest list, tried in turn."""


def as_json(value: Value) -> str:
    """Half a surrogate pair, which a feed can bring, cannot be sent."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def bounded(result: dict[str, Any]) -> dict[str, Any]:
    if len(as_json(result)) <= MOST_CHARACTERS:
        return result
    for characters, entries in _STEPS:
        note = (
            f"It was too long, so texts end at {characters:,} characters and lists at {entries} entries. "
            "Ask for less at a time, or use the `cronograph` command."
        )
        cut = {key: _cut(value, characters, entries) for key, value in result.items()} | {"truncated": note}
        if len(as_json(cut)) <= MOST_CHARACTERS:
            break
    return cut


def _cut(value: Value, characters: int, entries: int) -> Value:
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]}[cut: {len(value) - characters:,} more characters]"
    if isinstance(value, list):
        return [_cut(inner, characters, entries) for inner in value[:entries]]
    if isinstance(value, dict):
        pairs = itertools.islice(value.items(), entries and max(entries, _FIELDS))
        return {_cut(key, characters, entries): _cut(inner, characters, entries) for key, inner in pairs}
    return value
