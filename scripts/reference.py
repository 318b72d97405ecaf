"""The reference page, from the declarations."""

import inspect
import json
import typing
from collections.abc import Iterator
from typing import Any

from runner.kinds.fields import Declared, Field
from runner.kinds.node import ModelNode, Node, Port
from runner.kinds.registry import Registry
from runner.kinds.source import Source
from runner.kinds.target import Target
from runner.kinds.tool import Tool
from runner.language.schemas import FILES

_INTRODUCTION = """\
# Reference

Every field of every file. `make generated` writes this page from the declarations that the schemas, the linter and
the engine read. [The language](language.md) explains how the parts work together. A field marked † takes a template,
and a port marked `?` may stay unwired.
"""
_FAMILIES: list[tuple[str, type[Declared], dict[str, Any]]] = [
    ("Node kinds", Node, Registry().kinds("nodes")),
    ("Tools", Tool, Registry().kinds("tools")),
    ("Sources", Source, Registry().kinds("sources")),
    ("Delivery targets", Target, Registry().kinds("targets")),
]


def reference_page() -> str:
    parts = [_INTRODUCTION, "## Files\n"]
    for name, file in FILES.items():
        parts += [f"### The {name} file\n", f"{inspect.getdoc(file)}\n", _table(file)]
    for title, base, members in _FAMILIES:
        parts += [f"## {title}\n", "Each of these takes:\n", _table(base)]
        if base is Node:
            parts += ["Those that call a model also take:\n", _table(ModelNode, shared=Node)]
        for name, member in members.items():
            parts += [f"### `{name}`\n", f"{inspect.getdoc(member)}\n"]
            if issubclass(member, Node):
                model = " It calls a model." if issubclass(member, ModelNode) else ""
                parts.append(f"In: {_ports(member.ins)}. Out: {_ports(member.outs, member.named_ports)}.{model}\n")
            parts.append(f"```yaml\n{member.example}\n```\n")
            parts.append(_table(member, shared=ModelNode if issubclass(member, ModelNode) else base))
    return "\n".join(filter(None, parts))


def _ports(ports: tuple[Port, ...], more: str = "") -> str:
    return ", ".join(filter(None, [more, *(f"`{port.name}`{'?' * port.optional}" for port in ports)])) or "none"


def _table(declared: type[Declared], shared: type[Declared] | None = None) -> str:
    rows = list(_rows(declared, "", shared.fields() if shared else {}, (declared,)))
    return "\n".join(["| Field | Default | Meaning |", "|---|---|---|", *rows, ""]) if rows else ""


def _rows(declared: Any, prefix: str, shared: dict[str, Field], above: tuple[Any, ...]) -> Iterator[str]:
    hints = typing.get_type_hints(declared)
    for key, field in sorted(declared.fields().items(), key=lambda pair: not pair[1].required):
        if shared.get(key) == field:
            continue
        choices = field.type.schema.get("enum", ())
        doc = field.doc + (f" One of {', '.join(f'`{choice}`' for choice in choices)}." if len(choices) > 1 else "")
        meaning = doc.replace("|", "\\|")
        yield f"| `{prefix}{key}`{' †' * ('template' in field.roles)} | {_default(field)} | {meaning} |"
        for step, inner in _nested(hints[field.attribute], ""):
            if inner not in above and not issubclass(inner, tuple(base for _, base, _ in _FAMILIES)):
                yield from _rows(inner, f"{prefix}{key}{step}.", {}, (*above, inner))


def _nested(hint: Any, step: str) -> Iterator[tuple[str, type[Declared]]]:
    if isinstance(hint, type) and issubclass(hint, Declared):
        yield step, hint
    for argument in typing.get_args(hint):
        yield from _nested(argument, step + {dict: ".*", tuple: "[]"}.get(typing.get_origin(hint), ""))


def _default(field: Field) -> str:
    if field.required:
        return "required"
    if field.default in (None, "", [], {}):
        return ""
    return f"`{field.default if isinstance(field.default, str) else json.dumps(field.default)}`"
