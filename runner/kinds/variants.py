"""Fields that hold one of a group's kinds. Their schemas are filled in for each repo, since plugins add kinds."""

import importlib
from collections.abc import Mapping
from typing import Any, ClassVar

from runner.core.errors import Refused
from runner.kinds.fields import Declared, Schema, Type, summary_of
from runner.kinds.registry import Kinds, Registry, loaded


class Kind(Declared):
    example: ClassVar[str] = ""

    @classmethod
    def behaviour(cls) -> Any:
        """The module `run` beside the class's own. It is imported on first use, so lint loads none of it."""
        return importlib.import_module(".run", cls.__module__.removesuffix(".spec"))


class Tagged(Kind):
    """A kind that a file picks with `type:`."""

    type: ClassVar[str]

    @classmethod
    def schema(cls) -> Schema:
        schema = super().schema()
        tag = {"const": cls.type, "description": summary_of(cls)}
        return schema | {"properties": {"type": tag} | schema["properties"]}


class Keyed(Kind):
    """A kind that a file picks by giving its one required key, as in `feed: URL`."""

    key: ClassVar[str]


def one_of(group: str) -> Type:
    def build(data: Mapping[str, Any]) -> Any:
        for name, kind in loaded().kinds(group).items():
            if data["type"] == name if issubclass(kind, Tagged) else name in data:
                return kind.build(data)
        # A stored message can outlive the plugin of its target.
        raise Refused(f"It is none of the {group} that are known.", "Name its plugin under `plugins`.")

    return Type({"$kinds": group}, build)


def with_kinds(schema: Any, registry: Registry) -> Any:
    """The schema with the registry's kinds in each place that `one_of` left for them."""
    if not isinstance(schema, dict):
        return schema
    if "$kinds" not in schema:
        return {key: with_kinds(inner, registry) if type(inner) is dict else inner for key, inner in schema.items()}
    kinds = registry.kinds(schema["$kinds"])
    schemas = {name: with_kinds(kind.schema(), registry) for name, kind in kinds.items()}
    return _by_type(schemas) if issubclass(next(iter(kinds.values())), Tagged) else _by_key(schemas)


def _by_type(schemas: Kinds) -> Schema:
    """Editors explain `if`/`then` well, and `oneOf` badly."""
    branches = [
        {"if": {"properties": {"type": {"const": name}}, "required": ["type"]}, "then": schema}
        for name, schema in schemas.items()
    ]
    return {"type": "object", "required": ["type"], "properties": {"type": {"enum": list(schemas)}}, "allOf": branches}


def _by_key(schemas: Kinds) -> Schema:
    chain: Schema = {"anyOf": [{"required": [key]} for key in schemas]}
    for key, schema in reversed(schemas.items()):
        chain = {"if": {"required": [key]}, "then": schema, "else": chain}
    return {"type": "object", **chain}
