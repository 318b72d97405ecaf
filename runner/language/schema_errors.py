"""Says in plain words what jsonschema found wrong."""

import json
import re
from collections.abc import Iterator
from typing import Any

from jsonschema import ValidationError

from runner.content.values import shorten
from runner.core.errors import suggest
from runner.kinds.fields import KeyPath
from runner.language.quick_check import unknown_keys
from runner.language.validation import Problem

_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "object": "a mapping",
    "array": "a list",
    "null": "empty",
}


def explain_all(errors: Iterator[ValidationError], subject: str) -> list[Problem]:
    found = list(errors)
    # A misspelt key is one mistake, not also a missing key; a wrong type is not also a wrong choice.
    wrong_type = {tuple(error.absolute_path) for error in found if error.validator == "type"}
    problems = [
        problem
        for error in found
        if error.validator == "type" or tuple(error.absolute_path) not in wrong_type
        for problem in _explain(error, subject)
    ]
    return list(dict.fromkeys(problems))


def _explain(error: ValidationError, subject: str) -> Iterator[Problem]:
    at = tuple(error.absolute_path)
    value: Any = error.instance
    schema: Any = error.schema
    rule: Any = error.validator_value
    name = _name(at, subject)
    shown = shorten(json.dumps(value, ensure_ascii=False), 60)
    if "propertyNames" in error.absolute_schema_path:
        yield Problem((*at, value), f"{shown} is not {schema.get('title', 'a valid key')}.", on_key=True)
    elif error.validator == "additionalProperties":
        known = schema.get("properties", {})
        for key in unknown_keys(schema, value):
            yield Problem((*at, key), f"{name} has no key {key!r}.", _key_hint(key, value[key], known), True)
    elif error.validator == "required":
        yield from _missing(error, name, [[key] for key in rule if key not in value])
    elif error.validator == "anyOf" and all(map(_is_one_required_key, rule)):
        yield from _missing(error, name, [[option["required"][0] for option in rule]])
    elif error.validator == "enum":
        choices = ", ".join(map(str, rule))
        near = suggest(value, map(str, rule)) if isinstance(value, str) else ""
        yield Problem(at, f"{name} is {shown}, but must be one of: {choices}.", near * near.startswith("Did"))
    elif error.validator in ("type", "pattern"):
        types = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type", [])
        wanted = " or ".join(_TYPE_NAMES[kind] for kind in types)
        if "pattern" in schema:
            wanted = schema.get("title") or f"text that matches {schema['pattern']}"
        would_fit = "pattern" not in schema or (isinstance(value, int | float) and re.search(schema["pattern"], shown))
        hint = "Put it in quotes." if types == ["string"] and would_fit and value is not None else ""
        if isinstance(value, str) and {"number", "integer"} & set(types) and re.fullmatch(r"[0-9.]+", value):
            hint = "Remove the quotes." * (error.validator == "type")
        yield Problem(at, f"{name} is {'empty' if value is None else shown}, but must be {wanted}.", hint)
    elif error.validator in ("minimum", "maximum"):
        yield Problem(
            at, f"{name} is {shown}, but must be at {'least' if error.validator == 'minimum' else 'most'} {rule}."
        )
    elif error.validator in ("minItems", "minProperties") and rule == 1:
        yield Problem(at, f"{name} is empty, but needs at least one entry.")
    elif error.validator == "format":
        yield Problem(at, f"{name} {error.message}.")
    else:
        yield Problem(at, f"{name} does not fit: {shorten(error.message, 200)}.")


def _is_one_required_key(option: Any) -> bool:
    return isinstance(option, dict) and list(option) == ["required"] and len(option["required"]) == 1


def _missing(error: ValidationError, name: str, groups: list[list[str]]) -> Iterator[Problem]:
    schema: Any = error.schema
    value: Any = error.instance
    at = tuple(error.absolute_path)
    strangers = unknown_keys(schema, value)
    for keys in groups:
        typos = [(key, hint) for key in strangers if (hint := suggest(key, keys)).startswith("Did")]
        if not typos:
            yield Problem(at, f"{name} needs {' or '.join(map(repr, keys))}.", on_key=True)
        elif schema.get("additionalProperties") is not False:  # else the unknown key reports itself
            yield Problem((*at, typos[0][0]), f"{name} has no key {typos[0][0]!r}.", typos[0][1], True)


def _key_hint(key: str, value: Any, known: dict[str, Any]) -> str:
    if value is None and " " in key:
        return "Inside { }, a comma ends the value. Put text that has commas in quotes."
    return suggest(key, known, "keys")


def _name(at: KeyPath, subject: str) -> str:
    if not at:
        return subject
    return "`" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".") + "`"
