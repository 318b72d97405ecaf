"""Whether what a plugin registers is a kind of its group."""

from typing import Any

from runner.kinds.node import Node
from runner.kinds.provider import Provider
from runner.kinds.source import Source
from runner.kinds.target import Target
from runner.kinds.tool import Tool

_BASES: dict[str, tuple[type, str]] = {
    "nodes": (Node, "type"),
    "sources": (Source, "key"),
    "tools": (Tool, "type"),
    "targets": (Target, "key"),
    "providers": (Provider, "name"),
}


def fault_of(kind: Any, group: str, name: str, others: dict[str, Any]) -> str | None:
    """As the end of a sentence about it."""
    if name in others:
        return "has a name that is taken"
    if group == "rules":
        return None if callable(getattr(kind, "check", None)) else "has no function `check`"
    base, attribute = _BASES[group]
    if not (isinstance(kind, type) and issubclass(kind, base)):
        return f"is not a subclass of {base.__name__}"
    declared: Any = kind
    if getattr(declared, attribute, None) != name:
        return f"must have `{attribute} = {name!r}`"
    if base is Provider and type(declared()).chat_model is Provider.chat_model:
        return "has no method `chat_model`"
    if attribute == "key" and not (name in declared.fields() and declared.fields()[name].required):
        return f"must declare a field `{name}` with no default"
    if attribute == "key" and (shared := others.keys() & declared.fields()):
        return f"has a field `{min(shared)}`, which is the name of another kind"
    return None
