"""A file's schema with its long parts in outline, since the whole of a workflow's would crowd out the task."""

import json
from collections.abc import Sequence
from typing import Any

from runner.core.errors import Refused, suggest
from runner.kinds.fields import Schema
from runner.mcp_server.bounds import MOST_CHARACTERS, as_json

_LONG_FIELD = 7000


def outline(schema: Schema, details: Sequence[str]) -> dict[str, Any]:
    """It is still a schema, and accepts all that the whole one does."""
    names: list[str] = []

    def shown(name: str, whole: Schema, description: str) -> Schema:
        names.append(name)
        return whole if name in details else {"description": description}

    def of_types(part: Schema) -> Schema:
        """Editors get a branch for each type."""
        branches = []
        for branch in part["allOf"]:
            tag = branch["then"]["properties"]["type"]
            branches.append(branch | {"then": shown(tag["const"], branch["then"], tag["description"])})
        return part | {"allOf": branches}

    def of_field(name: str, field: Schema) -> Schema:
        if isinstance(each := field.get("additionalProperties"), dict) and "allOf" in each:
            return field | {"additionalProperties": of_types(each)}
        return shown(name, field, field.get("description", "")) if len(json.dumps(field)) > _LONG_FIELD else field

    if "properties" in schema:
        schema = schema | {"properties": {name: of_field(name, field) for name, field in schema["properties"].items()}}
    if unknown := next((name for name in details if name not in (*names, *schema.get("properties", ()))), None):
        raise Refused(f"This schema has no part {unknown!r}.", suggest(unknown, names, "parts"))
    result = {"schema": schema, "outlined": [name for name in dict.fromkeys(names) if name not in details]}
    if len(as_json(result)) > MOST_CHARACTERS:
        result["schema"] = _described_once(schema, set())
    if len(as_json(result)) > MOST_CHARACTERS:
        raise Refused("That is too much of the schema for one result.", "Ask for fewer `details` at a time.")
    return result


def _described_once(part: Any, said: set[str]) -> Any:
    """`for_each` and `environments` repeat every field of a schedule, with its description."""
    if isinstance(part, list):
        return [_described_once(inner, said) for inner in part]
    if not isinstance(part, dict):
        return part
    if isinstance(description := part.get("description"), str):
        if description in said:
            part = {key: inner for key, inner in part.items() if key != "description"}
        said.add(description)
    return {key: _described_once(inner, said) for key, inner in part.items()}
