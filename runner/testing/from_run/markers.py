"""Short pieces of a run's data, by which a test knows that the data reached a prompt."""

from collections.abc import Iterator

from runner.content.items import is_item
from runner.content.values import Value

_LONGEST, _SHORTEST = 60, 3


def markers_of(value: Value) -> Iterator[str]:
    if is_item(value):
        value = value["title"]
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from markers_of(inner)
    elif isinstance(value, str) and len(line := opening(value)) >= _SHORTEST:
        yield line


def opening(text: str) -> str:
    """The start of its first line, in whole words if it has several."""
    line = text.strip().partition("\n")[0].strip()
    return line if len(line) <= _LONGEST else line[:_LONGEST].rpartition(" ")[0] or line[:_LONGEST]
