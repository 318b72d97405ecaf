"""A JSON Schema's type in words."""

import json
from typing import Any

from runner.kinds import fields
from runner.kinds.fields import Schema
from scripts.reference.markdown import code, listed

_NAMED = (
    (fields.DURATION, "duration"),
    (fields.POSITIVE_DURATION, "duration"),
    (fields.NAME, "name"),
    (fields.FUNCTION, "`file.py:function`"),
    (fields.JSON_SCHEMA, "JSON Schema"),
)
_PLAIN = {"string": "text", "boolean": "`true` or `false`", "null": "null", "object": "mapping", "array": "list"}
_USUAL_MOST = fields.integer(0).schema["maximum"]


def in_words(schema: Schema | bool) -> str:
    return listed(list(dict.fromkeys(_forms(schema))), "or")


def spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _forms(schema: Schema | bool) -> list[str]:
    if isinstance(schema, bool):
        return ["any value"] if schema else []
    if named := [words for known, words in _NAMED if known.schema.items() <= schema.items()]:
        return named
    if group := schema.get("$kinds"):
        return [f"[{group.removesuffix('s')}]({group}.md)"]
    if "enum" in schema or "const" in schema:
        return [code([spelled(value)]) for value in schema.get("enum") or [schema["const"]]]
    if "type" not in schema and "if" in schema:
        then = [schema["if"] | schema["then"]] if isinstance(schema.get("then"), dict) else []
        return [form for one in (schema.get("else", True), *then) for form in _forms(one)]
    if "type" not in schema:
        return [form for one in schema.get("anyOf", [True]) for form in _forms(one)]
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    return [_of_type(name, schema) for name in types]


def _of_type(name: str, schema: Schema) -> str:
    if name in ("integer", "number"):
        least, most = schema.get("minimum"), schema.get("maximum", _USUAL_MOST)
        bounds = "" if least is None else f" from {least:,}" + (f" to {most:,}" if most < _USUAL_MOST else "")
        return name + bounds
    inner = schema.get("items") or (None if "properties" in schema else schema.get("additionalProperties"))
    if not inner or inner is True:
        return _PLAIN[name]
    each = in_words(inner)
    return f"{_PLAIN[name]} of " + (f"({each})" if " or " in each else each)
