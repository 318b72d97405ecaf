"""A JSON Schema's type in words."""

import json
import re
from typing import Any

from runner.kinds import fields
from runner.kinds.fields import Schema
from scripts.reference.markdown import code, listed

ANY_VALUE = "any value"
_NAMED = (
    (fields.DURATION, "duration"),
    (fields.POSITIVE_DURATION, "duration"),
    (fields.NAME, "name"),
    (fields.FUNCTION, "`file.py:function`"),
    (fields.JSON_SCHEMA, "JSON Schema"),
)
_PLAIN = {"string": "text", "boolean": "boolean", "null": "null", "object": "mapping", "array": "list"}
_USUAL_MOST = fields.integer(0).schema["maximum"]


def in_words(schema: Schema | bool) -> str:
    forms = list(dict.fromkeys(_forms(schema)))
    return ANY_VALUE if ANY_VALUE in forms else listed(forms, "or")


def spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _forms(schema: Schema | bool) -> list[str]:
    if isinstance(schema, bool):
        return [ANY_VALUE] if schema else []
    if named := [words for known, words in _NAMED if known.schema.items() <= schema.items()]:
        return named
    if group := schema.get("$kinds"):
        return [f"[{group.removesuffix('s')}]({group}.md)"]
    if "enum" in schema or "const" in schema:
        return [code([spelled(value)]) for value in schema.get("enum") or [schema["const"]] if value != ""]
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
    each = in_words(inner) if inner and name in ("array", "object") else ANY_VALUE
    if each == ANY_VALUE:
        return _PLAIN[name]
    if " or " in each:
        return f"{_PLAIN[name]} of ({each})"
    return f"{_PLAIN[name]} of " + re.sub(r"^(\[?)(mapping|list|name|node|source|tool|target)\b", r"\1\2s", each)
