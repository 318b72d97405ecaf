"""Types in a finding's words."""

from collections.abc import Iterable

from runner.kinds.data_types import DataType

_WORDS = {
    "string": "text",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}


def describe(given: DataType) -> str:
    return " or ".join(words for kind, words in _WORDS.items() if kind in given.kinds) or "nothing"


def near(name: str, known: Iterable[str]) -> str | None:
    """One so close that the name is probably a slip for it."""
    import difflib

    return next(iter(difflib.get_close_matches(name, list(known), n=1, cutoff=0.8)), None)
