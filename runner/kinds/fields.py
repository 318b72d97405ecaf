"""How a field is declared. The schema, the linter and the reference page all read these declarations."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass
from typing import Any, ClassVar, Literal, Self, dataclass_transform

from runner.core.times import DURATION_PATTERN, parse_duration

Schema = dict[str, Any]
KeyPath = tuple[str | int, ...]
# What the strings in a field mean, and so which lint rules look at them.
_Text = Literal["template", "expression", "pattern", "url", "credential"]
_Path = Literal["file", "skill", "folder", "glob", "function", "destination"]
_Name = Literal["model", "workflow", "tool", "worker", "port"]
Role = Literal[_Text, _Path, _Name]
_SCALARS = (str, int, float)


@dataclass(frozen=True)
class Type:
    """A JSON Schema, and how a value that fits it becomes the attribute."""

    schema: Schema
    convert: Callable[[Any], Any] = lambda value: value
    ordered: bool = False
    """For a mapping: whether the order of its keys has a meaning."""
    element: "Type | None" = None
    """For a mapping: the type of its values."""


@dataclass(frozen=True)
class Field:
    key: str
    attribute: str
    type: Type
    doc: str
    default: Any
    roles: tuple[Role, ...]

    @property
    def required(self) -> bool:
        return self.default is MISSING


def declare(type: Type, doc: str, *roles: Role, default: Any = MISSING) -> Any:
    """Declares a field that files can set, with its type and a sentence that describes it.

    A field with no `default` is required. Write the default as a file would, or as None if the field may be absent.

    Each role tells lint and `plan` what the text is: `"template"`, `"file"`, `"folder"`, `"url"`, `"credential"` or
    `"pattern"`.
    """
    metadata = {"declared": (type, doc, default, roles)}
    if default is MISSING:
        return dataclasses.field(metadata=metadata)
    if isinstance(value := None if default is None else type.convert(default), dict | list):
        return dataclasses.field(default_factory=lambda: type.convert(default), metadata=metadata)
    return dataclasses.field(default=value, metadata=metadata)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Declared:
    """Base of what mirrors a mapping in a file. Each subclass is a frozen dataclass, with no decorator.

    They all share the methods below, since compiling a set for each took a fifth of a commit hook's time.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    constraints: ClassVar[Schema] = {}
    """Schema keywords that span several fields."""

    def __init_subclass__(cls) -> None:
        doc = cls.__doc__
        cls.__doc__ = cls.__name__  # or `dataclass` makes one up, slowly
        dataclass(init=False, repr=False, eq=False, match_args=False, kw_only=True)(cls)
        cls.__doc__ = doc and inspect.cleandoc(doc)  # schemas hold it, and only Python 3.13 up takes out the indent

    def __init__(self, **given: Any) -> None:
        """Other defaults stay on the class."""
        vars(self).update({name: make() for name, make in self._fresh_defaults().items()}, **given)

    @classmethod
    @functools.cache
    def _fresh_defaults(cls) -> dict[str, Callable[[], Any]]:
        return {f.name: f.default_factory for f in dataclasses.fields(cls) if f.default_factory is not MISSING}

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __setattr__(self, name: str, value: object) -> None:
        raise dataclasses.FrozenInstanceError(name)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(tuple(self._values().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(**{self._values()})"

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, Field]:
        declared = [(f.name, f.metadata["declared"]) for f in dataclasses.fields(cls) if "declared" in f.metadata]
        return {name.rstrip("_"): Field(name.rstrip("_"), name, *rest) for name, rest in declared}

    @classmethod
    def schema(cls) -> Schema:
        properties = {
            key: {"description": field.doc, **field.type.schema}
            | ({} if field.required or field.default in (None, "", [], {}) else {"default": field.default})
            for key, field in cls.fields().items()
        }
        required = [key for key, field in cls.fields().items() if field.required]
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        return schema | ({"required": required} if required else {}) | cls.constraints

    @classmethod
    def build(cls, data: Mapping[str, Any], **undeclared: Any) -> Self:
        """From data that fits the schema."""
        fields = cls.fields()
        given = {fields[key].attribute: fields[key].type.convert(data[key]) for key in data if key in fields}
        return cls(**given, **undeclared)

    def strings(self, at: KeyPath = ()) -> Iterator[tuple[tuple[Role, ...], KeyPath, str]]:
        """Every string that has a role, here or in a nested declaration, with its key path."""
        given = vars(self)
        for key, field in self.fields().items():
            if not (field.roles or field.attribute in given) or not (value := getattr(self, field.attribute)):
                continue
            # With no role here, only a nested declaration can have one, and a default (the class's value) has none.
            if field.roles or not (isinstance(value, _SCALARS) or value is getattr(type(self), field.attribute, None)):
                yield from _strings(value, field.roles, (*at, key))

    def texts(self, role: Role) -> list[str]:
        return [text for roles, _, text in self.strings() if role in roles]


def _strings(value: Any, roles: tuple[Role, ...], at: KeyPath) -> Iterator[tuple[tuple[Role, ...], KeyPath, str]]:
    if isinstance(value, str):
        if roles:
            yield roles, at, value
    elif isinstance(value, Declared):
        yield from value.strings(at)
    elif isinstance(value, (dict, list)) or type(value) is tuple:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(inner, roles, (*at, key))


def summary_of(described: Any) -> str:
    """The first paragraph of a docstring, on one line. The rest is for the reference."""
    return " ".join((described.__doc__ or "").partition("\n\n")[0].split())


NAME_PATTERN = "^[A-Za-z][A-Za-z0-9_-]*$"
# `title` names the form in the message for a value that does not match.
NAME = Type({"type": "string", "pattern": NAME_PATTERN, "title": "a name: a letter, then letters, digits, _ or -"})
TEXT = Type({"type": "string"})
"""The type of a field that holds text."""
WORDS = Type({"type": "string", "pattern": r"\S", "title": "text that is not blank"})
FLAG = Type({"type": "boolean"})
"""The type of a field that is `true` or `false`."""
ANY = Type({})
JSON_SCHEMA = Type({"type": "object", "format": "json-schema"})
FUNCTION = Type(
    {"type": "string", "pattern": r"^.+\.py:[A-Za-z_][A-Za-z0-9_]*$", "title": "a function, as in file.py:name"}
)
USD = Type({"type": "number", "minimum": 0}, float)
DURATION = Type(
    {"type": "string", "pattern": DURATION_PATTERN, "title": "a duration such as 90s, 15m, 6h or 2d"}, parse_duration
)
"""The type of a field such as `90s` or `2d`. The attribute holds the number of seconds."""
POSITIVE_DURATION = Type(
    {
        **DURATION.schema,
        "pattern": f"^(?=.*[1-9]){DURATION_PATTERN[1:]}",
        "title": "a duration from 1s up, such as 15m",
    },
    parse_duration,
)


def integer(minimum: int, maximum: int = 10_000_000) -> Type:
    """The type of a whole number in a range."""
    return Type({"type": "integer", "minimum": minimum, "maximum": maximum}, int)


def choice(*values: str | int) -> Type:
    """The type of a field that is one of these values."""
    return Type({"enum": list(values)})


def list_of(element: Type, at_least: int = 0) -> Type:
    """The type of a list, which the kind reads as a tuple."""
    schema = {"type": "array", "items": element.schema} | ({"minItems": at_least} if at_least else {})
    return Type(schema, lambda values: tuple(map(element.convert, values)))


def one_or_more(element: Type) -> Type:
    """A list, or one element as short for a list of it."""
    many = list_of(element, at_least=1)
    schema = {"if": {"type": "array"}, "then": many.schema, "else": element.schema}
    return Type(schema, lambda value: many.convert(value if isinstance(value, list) else [value]))


def mapping_of(element: Type, keys: Type | None = None, at_least: int = 0, *, ordered: bool = False) -> Type:
    """The type of a mapping whose values all have one type."""
    schema: Schema = {"type": "object", "additionalProperties": element.schema}
    schema |= ({"propertyNames": keys.schema} if keys else {}) | ({"minProperties": at_least} if at_least else {})
    return Type(schema, lambda values: {key: element.convert(value) for key, value in values.items()}, ordered, element)


def record(declared: type[Declared], short_for: str | None = None) -> Type:
    """A nested declaration. With `short_for`, a bare value stands for that one key."""
    if short_for is None:
        return Type(declared.schema(), declared.build)
    schema = {"if": {"type": "object"}, "then": declared.schema(), "else": declared.fields()[short_for].type.schema}
    return Type(schema, lambda value: declared.build(value if isinstance(value, dict) else {short_for: value}))


def or_template(plain: Type) -> Type:
    """The plain type, or a template that gives it at run time and is kept as a string until then."""
    schema = {"if": {"type": "string", "pattern": r"\{[{%]"}, "else": plain.schema}
    return Type(schema, lambda value: value if is_template(value) else plain.convert(value))


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)
