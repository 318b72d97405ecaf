"""Matches what a case expects against a record. Mappings match as subsets, and all else exactly."""

import difflib
import json
import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from runner.content.values import Value
from runner.core.errors import suggest
from runner.kinds.fields import KeyPath

_LONGEST_SHOWN = 3000


class Difference(NamedTuple):
    at: KeyPath
    message: str


class _Unusable(Exception):
    """A matcher's argument cannot be used, or would let anything pass."""


def differences(expected: Value, actual: Value, at: KeyPath = ()) -> Iterator[Difference]:
    if isinstance(expected, dict) and expected and isinstance(actual, dict):
        yield from _subset(expected, actual, at)
    elif isinstance(expected, dict) and expected and isinstance(actual, str | list):
        # Only text and lists take matchers, so data may have a key such as `length`.
        yield from _matched(expected, actual, at)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for place, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(*pair, (*at, place))
    elif not _equal(expected, actual):
        yield Difference(at, contrast(expected, actual))


def _equal(expected: Value, actual: Value) -> bool:
    if isinstance(expected, bool) != isinstance(actual, bool):
        return False
    if isinstance(expected, int | float) and isinstance(actual, float):
        return math.isclose(expected, actual)
    return bool(expected == actual)


def _subset(expected: dict[str, Value], actual: dict[str, Value], at: KeyPath) -> Iterator[Difference]:
    for key, inner in expected.items():
        if key in actual:
            yield from differences(inner, actual[key], (*at, key))
        elif inner is not None:
            there = f"There is only: {', '.join(actual)}." if actual else "There is nothing."
            yield Difference((*at, key), f"is missing. {there}")


def _matched(matchers: dict[str, Value], actual: str | list[Value], at: KeyPath) -> Iterator[Difference]:
    for name, argument in matchers.items():
        try:
            if name not in _MATCHERS:
                raise _Unusable(f"has no matcher {name!r}. {suggest(name, _MATCHERS, 'matchers')}")
            if fault := _MATCHERS[name](argument, actual):
                yield Difference(at, f"{fault}. It is:\n{_block(actual)}")
        except _Unusable as error:
            yield Difference(at, str(error))


def _needles(argument: Value, actual: str | list[Value]) -> list[Value]:
    needles = argument if isinstance(argument, list) else [argument]
    if not needles or any(needle in (None, "", {}, []) for needle in needles):
        raise _Unusable("is matched against something empty, which checks nothing.")
    if isinstance(actual, str) and any(isinstance(needle, dict | list) for needle in needles):
        raise _Unusable("is text, and cannot hold a mapping or a list. Put text that has a colon in quotes.")
    return needles


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif value is not None:
        yield value if isinstance(value, str) else json.dumps(value)


def _find(needle: Value, actual: str | list[Value], start: tuple[int, int] = (0, 0)) -> tuple[int, int] | None:
    """Where the needle's next occurrence ends: an element, and a place in that element's text."""
    elements = [actual] if isinstance(actual, str) else actual
    for place in range(start[0], len(elements)):
        if isinstance(needle, dict | list):
            if not any(differences(needle, elements[place])):
                return place + 1, 0
            continue
        text = next(_texts(needle))
        found = "\n".join(_texts(elements[place])).find(text, start[1] if place == start[0] else 0)
        if found >= 0:
            return place, found + len(text)
    return None


def _contains(argument: Value, actual: str | list[Value]) -> str:
    missing = [_line(needle) for needle in _needles(argument, actual) if not _find(needle, actual)]
    return f"does not contain {' or '.join(missing)}" if missing else ""


def _not_contains(argument: Value, actual: str | list[Value]) -> str:
    found = [_line(needle) for needle in _needles(argument, actual) if _find(needle, actual)]
    return f"contains {' and '.join(found)}" if found else ""


def _in_order(argument: Value, actual: str | list[Value]) -> str:
    needles, end = _needles(argument, actual), (0, 0)
    for place, needle in enumerate(needles):
        if not (found := _find(needle, actual, end)):
            return f"does not contain {_line(needle)}" + (f" after {_line(needles[place - 1])}" if place else "")
        end = found
    return ""


def _pattern(argument: Value, actual: str | list[Value]) -> str:
    if not isinstance(argument, str) or not argument:
        raise _Unusable("needs a regular expression, in quotes, for `pattern`.")
    try:
        compiled = re.compile(argument)
    except (re.error, OverflowError, RecursionError) as error:
        raise _Unusable(f"has a `pattern` that does not compile: {error}.") from None
    return "" if any(map(compiled.search, _texts(actual))) else f"does not match /{argument}/"


def _length(argument: Value, actual: str | list[Value]) -> str:
    return "" if _equal(argument, len(actual)) else f"has the length {len(actual)}, not {_line(argument)}"


_MATCHERS: dict[str, Callable[[Value, str | list[Value]], str]] = {
    "contains": _contains,
    "not_contains": _not_contains,
    "in_order": _in_order,
    "pattern": _pattern,
    "length": _length,
}


def contrast(expected: Value, actual: Value) -> str:
    if isinstance(expected, str) and isinstance(actual, str) and "\n" in expected + actual:
        if expected.rstrip("\n") == actual.rstrip("\n"):
            return "differs only in its final line break. In YAML, `|` keeps one and `|-` does not."
        _, _, *lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), lineterm="")
        return "differs (- expected, + actual):\n" + _block("\n".join(lines))
    return f"differs:\n  expected: {_cut(_line(expected))}\n  actual:   {_cut(_line(actual))}"


def _line(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}… ({len(text):,} characters in all)"


def _block(value: str | list[Value]) -> str:
    if not isinstance(value, str):
        shown = (element if isinstance(element, str) else _line(element) for element in value)
        value = "\n".join("- " + element.replace("\n", "\n  ") for element in shown)
    return "\n".join(f"  {line}".rstrip() for line in _cut(value or "(empty)").split("\n"))
