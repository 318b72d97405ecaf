"""What lint knows of a value before a run. A type may allow more than can occur, and never less."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from runner.kinds.fields import Schema

_PYTHON = {"string": str, "number": int | float, "array": list, "object": dict, "null": type(None)}
_ALL = frozenset({*_PYTHON, "boolean"})
_DEEPEST = 6
_MOST_LEVELS = 2 * _DEEPEST
_MOST_PARTS = 2000
"""Limit: The rule `type` reads {} parts of a JSON Schema, to a depth of {_MOST_LEVELS} levels. It does not check the
rest.
"""


@dataclass(frozen=True, eq=False)
class DataType:
    kinds: frozenset[str] = _ALL
    """As JSON Schema names them. An integer is a `number`."""
    values: tuple[Any, ...] | None = None
    """All that it can be, if that is known."""
    is_literal: bool = False
    """Whether the values are constants in a template. Its author may change one, as they would a setting."""
    bounds: tuple[float, float] = (float("-inf"), float("inf"))
    fields: Mapping[str, "DataType"] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    closed: bool = False
    """Whether a mapping has no other fields."""
    listed: bool = False
    """Whether its author probably listed all its fields, although the schema allows others."""
    element: "DataType | None" = None
    sure: bool = True
    """False if a person may have put something else in its place."""
    binds_edits: bool = False
    """Whether an approver's edit must have this type too."""
    or_not_run: "DataType | None" = None
    """For a node's output, which is empty text unless the node ran: its type if it did."""

    def only(self, *kinds: str) -> bool:
        return self.kinds <= set(kinds)

    @property
    def each(self) -> "DataType":
        """The elements of a list."""
        return self.part(self.element or UNKNOWN)

    @property
    def may_hold_items(self) -> bool:
        return "array" in self.kinds and "object" in self.each.kinds

    def part(self, inner: "DataType") -> "DataType":
        return inner if self.sure else replace(inner, sure=False)

    def with_fields(self, **more: "DataType") -> "DataType":
        return replace(self, fields={**self.fields, **more}, required=self.required | more.keys())


def of_kind(*kinds: str) -> DataType:
    return DataType(frozenset(kinds))


def kind_of(value: Any) -> str:
    if isinstance(value, bool):
        return "boolean"
    return next((kind for kind, python in _PYTHON.items() if isinstance(value, python)), "array")


def exactly(*values: Any) -> DataType:
    return DataType(frozenset(map(kind_of, values)), values)


def literal(value: Any) -> DataType:
    return replace(exactly(value), is_literal=True)


def list_type(element: DataType) -> DataType:
    return DataType(frozenset({"array"}), element=element)


def mapping_type(fields: Mapping[str, DataType]) -> DataType:
    """With these fields and no others."""
    return DataType(frozenset({"object"}), fields=fields, required=frozenset(fields), closed=True)


UNKNOWN = DataType()
STRING = of_kind("string")
_OR_NULL = of_kind("string", "null")
ITEM = mapping_type(
    {"id": UNKNOWN, "title": STRING, "url": _OR_NULL, "source": STRING, "published": _OR_NULL, "text": STRING}
)
OPEN_ITEM = replace(ITEM, fields=dict.fromkeys(ITEM.fields, UNKNOWN), closed=False)


class Arriving(NamedTuple):
    """What one edge into `in` brings."""

    type: DataType
    task: DataType | None = None
    """From the worker of a map: the element that it was given."""
    several: bool = False
    """Whether it comes from a worker, and so may bring several results."""


class Incoming(NamedTuple):
    """All that a node may go by to state its types."""

    edges: Sequence[Arriving]
    inputs: DataType
    rendered: Callable[[Any], DataType]
    """The type of one of its own templates, once that is filled in."""
    inner: DataType = UNKNOWN
    """The answer of the graph that it runs, if it runs one."""
    task: DataType | None = None
    """In the body of a map: the element that the body is given."""

    @property
    def value(self) -> DataType:
        return either(edge.type for edge in self.edges)


def either(types: Iterable[DataType], depth: int = 0) -> DataType:
    """A type that allows all that any of these do."""
    options = list(dict.fromkeys(types))
    if len(options) == 1:
        return options[0]
    if not options or UNKNOWN in options or depth > _DEEPEST:
        return UNKNOWN
    mappings = [one for one in options if "object" in one.kinds]
    numbers = [one.bounds for one in options if "number" in one.kinds] or [UNKNOWN.bounds]

    def of_field(name: str) -> DataType:
        having = (one for one in mappings if name in one.fields or not one.closed)
        return either((one.fields.get(name, UNKNOWN) for one in having), depth + 1)

    names = dict.fromkeys(name for one in mappings for name in one.fields)
    counted = all(one.values is not None for one in options)
    return DataType(
        kinds=frozenset().union(*(one.kinds for one in options)),
        values=tuple({repr(v): v for one in options for v in one.values or ()}.values()) if counted else None,
        is_literal=any(one.is_literal for one in options),
        bounds=(min(low for low, _ in numbers), max(high for _, high in numbers)),
        fields={name: of_field(name) for name in names},
        required=frozenset(name for name in names if all(name in one.required for one in mappings)),
        closed=all(one.closed for one in mappings),
        listed=all(one.closed or one.listed for one in mappings),
        element=either((one.each for one in options if "array" in one.kinds), depth + 1),
        sure=all(one.sure for one in options),
    )


def as_item(given: DataType) -> DataType:
    """A mapping, once it has been given each field of an item that it lacked."""
    if "object" not in given.kinds:
        return OPEN_ITEM
    return replace(given, kinds=ITEM.kinds, values=None, listed=False).with_fields(**ITEM.fields)


def results_of_map(result: DataType, task: DataType, *, as_list: bool = False) -> DataType:
    """The items with their results if every task is an item, and else the results alone."""
    fields = dict.fromkeys(ITEM.fields, UNKNOWN) | dict(task.fields)
    fields["result"], required = result, task.required | ITEM.required | {"result"}
    items = list_type(replace(task, kinds=ITEM.kinds, values=None, fields=fields, required=required))
    if task.only("object") and task.required >= ITEM.required and task.sure:
        return items
    may_be_item = "object" in task.kinds and (not task.closed or task.fields.keys() >= ITEM.required)
    alone = [list_type(result)] if as_list else [result, STRING]
    return either([*alone, *([items] if may_be_item or not task.sure else [])])


def from_schema(schema: Schema) -> DataType:
    """A keyword that is not understood is passed over, which only allows more."""
    return _from_schema(schema, schema, 0, itertools.count())


def _from_schema(schema: Any, root: Schema, depth: int, parts: Iterator[int]) -> DataType:
    if not isinstance(schema, dict) or depth > _MOST_LEVELS or next(parts) > _MOST_PARTS or (depth and "$id" in schema):
        return UNKNOWN

    def inner(part: Any) -> DataType:
        return _from_schema(part, root, depth + 1, parts)

    if "$ref" in schema:
        return inner(_referred(schema["$ref"], root))
    if isinstance(values := [schema["const"]] if "const" in schema else schema.get("enum"), list):
        return exactly(*values)
    if isinstance(options := schema.get("anyOf") or schema.get("oneOf"), list) and "properties" not in schema:
        return either(map(inner, options))
    named = schema.get("type", list(_ALL))
    kinds = {"number" if kind == "integer" else kind for kind in (named if isinstance(named, list) else [named])}
    properties, patterned = schema.get("properties", {}), "patternProperties" in schema
    required = schema.get("required")
    return DataType(
        kinds=frozenset(kinds),
        bounds=(schema.get("minimum", UNKNOWN.bounds[0]), schema.get("maximum", UNKNOWN.bounds[1])),
        fields={name: inner(part) for name, part in properties.items()},
        required=frozenset(required if isinstance(required, list) else ()),
        closed=schema.get("additionalProperties") is False and not patterned,
        listed=bool(properties) and not patterned and not schema.keys() & _MORE_FIELDS,
        element=None if "prefixItems" in schema else inner(schema.get("items")),
    )


_MORE_FIELDS = {"additionalProperties", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"}


def _referred(reference: Any, root: Schema) -> Any:
    found: Any = root if str(reference).startswith("#/") else None
    for key in str(reference).split("/")[1:]:
        found = found.get(key) if isinstance(found, dict) else None
    return found
