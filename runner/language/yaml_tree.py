"""Builds data from PyYAML's events, for what its loaders lack: positions, YAML 1.2 scalars, duplicate keys, limits."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import yaml

MAX_DEPTH = 50
"""Limit: A YAML file may nest {} levels deep. A deeper one is a `limit` error."""
MAX_VALUES = 100_000
"""Limit: A YAML file may hold {} values once its aliases are expanded. Long text counts as one value for each hundred
characters.
"""
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]{1,40})|(?P<prefixed>0o[0-7]{1,40}|0x[0-9a-fA-F]{1,40})"
    r"|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
)
_PLAIN_TAGS = {None, "!", *(f"tag:yaml.org,2002:{n}" for n in ("str", "int", "float", "bool", "null", "map", "seq"))}

Position = tuple[int, int]
"""Line and column, from 1."""


class Fault(Exception):
    def __init__(self, rule: str, position: Position, message: str, hint: str = "") -> None:
        self.rule, self.position, self.message, self.hint = rule, position, message, hint


def too_deep(position: Position) -> Fault:
    return Fault("limit", position, f"The file nests over {MAX_DEPTH} levels deep.", "Flatten it.")


@dataclass(slots=True)
class Branch:
    """A value with where it was written. `children` mirrors a mapping or a list."""

    value: Any
    position: Position
    children: dict[str | int, tuple[Position, "Branch"]] = field(default_factory=dict)
    size: int = 1
    depth: int = 0


def _position(event: Any) -> Position:
    mark = event.start_mark
    return mark.line + 1, mark.column + 1


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0].isalpha() or not (number := _NUMBER.fullmatch(text)):
        return text
    if number["decimal"] or number["prefixed"]:
        return int(text, 10 if number["decimal"] else 0)
    return float(text) if math.isfinite(float(text)) else text


class _NotPlain(Exception):
    pass


def plain_data(text: str) -> Any:
    """What TreeBuilder gives for a short file of plain values, with no positions. None leaves the file to it."""
    if len(text) >= MAX_VALUES // 10:
        return None
    try:
        next_event = _Loader(text).get_event
        next_event()
        if type(next_event()) is not yaml.DocumentStartEvent:
            return None
        data = _plain(next_event(), next_event, 1)
        next_event()
        return data if type(next_event()) is yaml.StreamEndEvent else None
    except (_NotPlain, yaml.YAMLError):
        return None


def _plain(event: Any, next_event: Callable[[], Any], level: int) -> Any:
    if event.anchor or event.tag or level >= MAX_DEPTH:  # an alias has an anchor too
        raise _NotPlain
    if type(event) is yaml.ScalarEvent:
        return _scalar(event)
    if type(event) is yaml.SequenceStartEvent:
        elements = []
        while type(event := next_event()) is not yaml.SequenceEndEvent:
            elements.append(_plain(event, next_event, level + 1))
        return elements
    mapping = {}
    while type(event := next_event()) is not yaml.MappingEndEvent:
        if type(event) is not yaml.ScalarEvent or (key := event.value) == "<<" or key in mapping:
            raise _NotPlain
        mapping[key] = _plain(next_event(), next_event, level + 1)
    return mapping


class TreeBuilder:
    def __init__(self, text: str) -> None:
        self.duplicates: list[Fault] = []
        self._parser: Any = _Loader(text)
        self._anchors: dict[str, Branch | None] = {}
        self._values = 0

    def document(self) -> Branch:
        """Raises Fault or yaml.YAMLError."""
        next_event = self._parser.get_event
        next_event()
        if isinstance(next_event(), yaml.StreamEndEvent):
            return Branch(None, (1, 1))
        root = self._branch(next_event(), 1)
        next_event()
        while isinstance(start := next_event(), yaml.DocumentStartEvent):
            if getattr(next_event(), "value", None) != "":  # a closing `---` with nothing after it is harmless
                message = "The file holds several YAML documents."
                raise Fault("syntax", _position(start), message, "Remove this `---`, or give each its own file.")
            next_event()
        return root

    def _branch(self, event: Any, level: int) -> Branch:
        position = _position(event)
        if isinstance(event, yaml.AliasEvent):
            target = self._alias(event)
            self._count(target.size, level + target.depth - 1, position)
            return Branch(target.value, position, target.children, target.size, target.depth)
        if event.tag not in _PLAIN_TAGS:
            raise Fault("syntax", position, f"The tag {event.tag} is not supported.", "Put the value in quotes.")
        if isinstance(event, yaml.ScalarEvent):
            # Long text counts for more, or aliases of it could expand without bound.
            branch = Branch(_scalar(event), position, {}, 1 + len(event.value) // 100)
            self._count(branch.size, 0, position)
        else:
            if event.anchor:
                self._anchors[event.anchor] = None
            before = self._values
            self._count(1, level, position)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            children = self._sequence(level) if is_list else self._mapping(level)
            values = {key: child.value for key, (_, child) in children.items()}
            depth = 1 + max((child.depth for _, child in children.values()), default=0)
            branch = Branch(
                list(values.values()) if is_list else values, position, children, self._values - before, depth
            )
        if event.anchor:
            self._anchors[event.anchor] = branch
        return branch

    def _alias(self, event: Any) -> Branch:
        if event.anchor not in self._anchors:
            hint = "Define it first, or put the value in quotes if it starts with `*`."
            raise Fault("syntax", _position(event), f"There is no anchor &{event.anchor}.", hint)
        if (target := self._anchors[event.anchor]) is None:
            raise Fault("limit", _position(event), f"The alias *{event.anchor} is inside itself, so it never ends.")
        return target

    def _count(self, values: int, level: int, position: Position) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            message = f"The file holds over {MAX_VALUES:,} values with its aliases expanded."
            raise Fault("limit", position, message, "Split it into several files.")
        if level > MAX_DEPTH:
            raise too_deep(position)

    def _sequence(self, level: int) -> dict[str | int, tuple[Position, Branch]]:
        children: dict[str | int, tuple[Position, Branch]] = {}
        while not isinstance(event := self._parser.get_event(), yaml.SequenceEndEvent):
            child = self._branch(event, level + 1)
            children[len(children)] = (child.position, child)
        return children

    def _mapping(self, level: int) -> dict[str | int, tuple[Position, Branch]]:
        children: dict[str | int, tuple[Position, Branch]] = {}
        written: dict[str, Position] = {}
        while not isinstance(event := self._parser.get_event(), yaml.MappingEndEvent):
            position = _position(event)
            if not isinstance(event, yaml.ScalarEvent):
                hint = "If the value starts with `{{`, put it in quotes."
                raise Fault("syntax", position, "A key must be plain text.", hint)
            key, child = event.value, self._branch(self._parser.get_event(), level + 1)
            if key == "<<" and not event.style:
                for merged in _merged(child):
                    children |= {name: entry for name, entry in merged.children.items() if name not in children}
                continue
            if key in written:
                message = f"The key {key!r} is already on line {written[key][0]}, and one of the two would be lost."
                self.duplicates.append(Fault("duplicate-key", position, message, "Rename or remove one."))
            written[key] = position
            children[key] = (position, child)
        return children


def _merged(branch: Branch) -> list[Branch]:
    sources = [child for _, child in branch.children.values()] if isinstance(branch.value, list) else [branch]
    if not all(isinstance(source.value, dict) for source in sources):
        raise Fault("syntax", branch.position, "`<<` takes a mapping or a list of mappings.", "Write `<<: *anchor`.")
    return sources
