"""A quick yes for data that fits a JSON Schema, as nearly all does.

Importing and running jsonschema took a quarter of a lint. It still gives every no, and judges any other keyword.
jsonschema-rs is no quicker on a small repo and would add 19 MB to the hook, and fastjsonschema is far slower.
"""

import re
from collections.abc import Callable
from functools import reduce
from operator import getitem
from typing import Any

from runner.kinds.fields import Schema

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
_ANNOTATIONS = frozenset(("description", "title", "default", "then", "else", "$defs"))


class _Unsure(Exception):
    """Not the same as a no, which `not` and `if` could turn into a yes."""


def surely_fits(schema: Schema, value: Any) -> bool:
    """For a user's schema."""
    return _Check(schema, _COMMON).surely(schema, value)


def surely_fits_ours(root: Schema, schema: Schema, value: Any) -> bool:
    """For `root`, which a declaration gave, or a part of it."""
    return _Check(root, _OURS).surely(schema, value)


class _Check:
    def __init__(self, root: Schema, keywords: "dict[str, _Keyword]") -> None:
        self.root, self._keywords = root, keywords

    def surely(self, schema: Schema, value: Any) -> bool:
        try:
            return self.fits(schema, value)
        except (_Unsure, AttributeError, LookupError, TypeError, RecursionError, OverflowError, re.error):
            return False

    def fits(self, schema: Schema | bool, value: Any) -> bool:
        if isinstance(schema, bool):
            return schema
        if "prefixItems" in schema:  # it changes what `items` means
            raise _Unsure
        for name, rule in schema.items():
            if name not in _ANNOTATIONS and not self._keywords[name](self, rule, value, schema):
                return False
        return True


_Keyword = Callable[[_Check, Any, Any, Schema], bool]


def _type(check: _Check, names: str | list[str], value: Any, schema: Schema) -> bool:
    if any(type(value) in _TYPES[name] for name in names) if isinstance(names, list) else type(value) in _TYPES[names]:
        return True
    if isinstance(value, float) or type(value) not in (dict, list, str, int, bool, type(None)):
        raise _Unsure  # 1.0 is an integer, and a subclass of dict an object
    return False


def _enum(check: _Check, choices: list[Any], value: Any, schema: Schema) -> bool:
    if not isinstance(value, str) and not any(
        type(value) is type(one) in (int, bool) and value == one for one in choices
    ):
        raise _Unsure  # Python's equality is not JSON's: True == 1
    return value in choices


def _properties(check: _Check, properties: Schema, value: dict[str, Any], schema: Schema) -> bool:
    return all(check.fits(properties[key], inner) for key, inner in value.items() if key in properties)


def _patterned(check: _Check, patterns: Schema, value: dict[str, Any], schema: Schema) -> bool:
    return all(check.fits(patterns[p], inner) for p in patterns for key, inner in value.items() if re.search(p, key))


def _additional(check: _Check, rule: Schema | bool, value: dict[str, Any], schema: Schema) -> bool:
    return all(check.fits(rule, value[key]) for key in unknown_keys(schema, value))


def unknown_keys(schema: Schema, value: dict[str, Any]) -> list[str]:
    known, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    return [key for key in value if key not in known and not any(re.search(pattern, key) for pattern in patterns)]


def _only(kind: type | tuple[type, ...], keyword: _Keyword) -> _Keyword:
    """Most keywords say nothing of a value of another type."""
    return lambda check, rule, value, schema: (
        not isinstance(value, kind) or isinstance(value, bool) or keyword(check, rule, value, schema)
    )


def _bounds(kind: type, noun: str) -> dict[str, _Keyword]:
    return {
        f"min{noun}": _only(kind, lambda check, least, value, schema: len(value) >= least),
        f"max{noun}": _only(kind, lambda check, most, value, schema: len(value) <= most),
    }


def own_kind(branches: list[Schema], value: Any, schema: Schema) -> Schema:
    """Our `allOf` is always an `if`/`then` per kind. Going straight to the right one is ten times as quick."""
    kinds = schema["properties"]["type"]["enum"]
    is_known = isinstance(value, dict) and value.get("type") in kinds
    return branches[kinds.index(value["type"])]["then"] if is_known else {}


_COUNT, _NUMBER, _TEXT = {"type": "integer", "minimum": 0}, {"type": "number"}, {"type": "string"}
# A part of JSON Schema that most users' schemas stay within. Any other needs the whole metaschema.
_PLAIN: Schema = {"type": "object", "additionalProperties": False}
_PLAIN["properties"] = {
    "type": {"enum": list(_TYPES)},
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


def _plain_schema(check: _Check, format: str, value: dict[str, Any], schema: Schema) -> bool:
    if format != "json-schema" or not check.fits(_PLAIN, value):
        raise _Unsure
    return True


_COMMON: dict[str, _Keyword] = {
    "type": _type,
    "enum": _enum,
    "const": lambda check, only, value, schema: _enum(check, [only], value, schema),
    "not": lambda check, rule, value, schema: not check.fits(rule, value),
    "anyOf": lambda check, rules, value, schema: any(check.fits(rule, value) for rule in rules),
    "if": lambda check, rule, value, schema: check.fits(
        schema.get("then" if check.fits(rule, value) else "else", True), value
    ),
    "properties": _only(dict, _properties),
    "patternProperties": _only(dict, _patterned),
    "additionalProperties": _only(dict, _additional),
    "propertyNames": _only(dict, lambda check, rule, value, schema: all(check.fits(rule, key) for key in value)),
    "required": _only(dict, lambda check, keys, value, schema: all(key in value for key in keys)),
    "dependentSchemas": _only(
        dict, lambda check, rules, value, schema: all(check.fits(rules[key], value) for key in rules if key in value)
    ),
    "items": _only(list, lambda check, rule, value, schema: all(check.fits(rule, inner) for inner in value)),
    "pattern": _only(str, lambda check, pattern, value, schema: bool(re.search(pattern, value))),
    "minimum": _only((int, float), lambda check, least, value, schema: value >= least),
    "maximum": _only((int, float), lambda check, most, value, schema: value <= most),
    **_bounds(dict, "Properties"),
    **_bounds(list, "Items"),
    **_bounds(str, "Length"),
}
_OURS: dict[str, _Keyword] = _COMMON | {
    "allOf": lambda check, branches, value, schema: check.fits(own_kind(branches, value, schema), value),
    "$ref": lambda check, name, value, schema: check.fits(reduce(getitem, name.split("/")[1:], check.root), value),
    "format": _only(dict, _plain_schema),
    "uniqueItems": _only(list, lambda check, _, value, schema: len(set(value)) == len(value)),
}
