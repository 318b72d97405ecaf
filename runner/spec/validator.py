"""jsonschema's validator, with the short cuts that our own schemas allow: they never change and have no `$id`."""

import functools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import jsonschema
from jsonschema import Draft202012Validator, ValidationError

from runner.kinds.fields import KeyPath, Schema

_PYTHON_TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}
_LONGEST_REMEMBERED, _MOST_REMEMBERED = 40, 10_000
_COUNT, _NUMBER, _TEXT = {"type": "integer", "minimum": 0}, {"type": "number"}, {"type": "string"}
# A part of JSON Schema that most schemas stay within. The whole metaschema takes twenty times as long.
_PLAIN: Schema = {"type": "object", "additionalProperties": False}
_PLAIN["properties"] = {
    "type": {"enum": [*_PYTHON_TYPES, "number", "null"]},
    "default": {},
    "enum": {"type": "array"},
    "items": _PLAIN,
    "properties": {"type": "object", "additionalProperties": _PLAIN},
    "additionalProperties": {"type": "boolean"},
    "required": {"type": "array", "items": _TEXT, "uniqueItems": True},
    **dict.fromkeys(("title", "description"), _TEXT),
    **dict.fromkeys(("minimum", "maximum"), _NUMBER),
    **dict.fromkeys(("minItems", "maxItems", "minLength", "maxLength"), _COUNT),
}


def _only_own_kind(validator: Any, branches: list[Schema], instance: Any, schema: Schema) -> Iterator[ValidationError]:
    """Our `allOf` is always an `if`/`then` per kind. Going straight to the right one is ten times as quick."""
    kinds = schema["properties"]["type"]["enum"]
    if isinstance(instance, dict) and instance.get("type") in kinds:
        yield from validator.descend(instance, branches[kinds.index(instance["type"])]["then"])


def _is_json_schema(validator: Any, format: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if format == "json-schema" and isinstance(instance, dict):
        for at, message in _schema_faults(json.dumps(instance)):
            yield ValidationError(message, path=at)


@functools.lru_cache(1024)
def _schema_faults(text: str) -> list[tuple[KeyPath, str]]:
    if not any(_plain.iter_errors(json.loads(text))):
        return []
    try:
        Draft202012Validator.check_schema(json.loads(text))
    except jsonschema.SchemaError as error:
        deepest = jsonschema.exceptions.best_match(error.context) if error.context else error
        return [(tuple(error.absolute_path), f"is not valid JSON Schema: {deepest.message}")]
    except (OverflowError, RecursionError) as error:
        return [((), f"has a pattern that does not compile: {error}")]
    if re.search(r'"\$(dynamicR|r)ef": "(?!#)', text):
        return [((), "may only refer to parts of itself, with a $ref that starts with #")]
    return []


def _given_properties(validator: Any, properties: Schema, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    """A node gives few of the fields that it may."""
    for key in instance if isinstance(instance, dict) else ():
        if key in properties:
            yield from validator.descend(instance[key], properties[key], key, key)


def _quick_type(validator: Any, wanted: Any, instance: Any, schema: Schema) -> Any:
    """The commonest keyword, and nearly always met."""
    if isinstance(wanted, str) and type(instance) is _PYTHON_TYPES.get(wanted):
        return None
    return Draft202012Validator.VALIDATORS["type"](validator, wanted, instance, schema)


OwnValidator: Any = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {"allOf": _only_own_kind, "format": _is_json_schema, "properties": _given_properties, "type": _quick_type},
)
_evolve, _descend = OwnValidator.evolve, OwnValidator.descend
_evolved: dict[int, Any] = {}
_passed: set[tuple[int, str]] = set()


def _evolve_once(validator: Any, *, schema: Schema, **_: Any) -> Any:
    """jsonschema makes a new validator for each value that it visits. One for each part of a schema will do."""
    if id(schema) not in _evolved:
        _evolved[id(schema)] = _evolve(validator, schema=schema)
    return _evolved[id(schema)]


def _descend_once(
    validator: Any, instance: Any, schema: Schema, path: Any = None, schema_path: Any = None, resolver: Any = None
) -> Iterable[ValidationError]:
    """A word that has passed a part of a schema, as `agent` has for `type`, passes it again."""
    word = (id(schema), instance) if isinstance(instance, str) and len(instance) <= _LONGEST_REMEMBERED else None
    if word in _passed:
        return ()
    # Given any resolver, it looks for no `$id`. `_evolve_once` keeps the root's.
    errors = list(_descend(validator, instance, schema, path, schema_path, resolver=True))
    if word and not errors and len(_passed) < _MOST_REMEMBERED:
        _passed.add(word)
    return errors


OwnValidator.evolve, OwnValidator.descend = _evolve_once, _descend_once
_plain = OwnValidator(_PLAIN)
