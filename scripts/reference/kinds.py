"""The pages for the kinds of nodes, sources, tools and targets."""

from collections.abc import Iterator
from typing import Any

import yaml

from runner.kinds.data_types import ITEM
from runner.kinds.fields import summary_of
from runner.kinds.node import ModelNode, Node, Port
from runner.kinds.registry import Registry
from runner.kinds.source import Source
from runner.kinds.target import Target
from runner.kinds.tool import Tool
from runner.kinds.variants import Kind
from scripts.reference.docstrings import with_topics
from scripts.reference.field_tables import FieldTables, notation
from scripts.reference.markdown import code, fenced, listed, page, table


def nodes() -> str:
    place = "A node is one step of a [workflow](workflow.md)."
    return _page("nodes", Node, f"{place} It is written under `nodes`, and `type` names its kind.")


def sources() -> str:
    place = "A source is something that a [`fetch`](nodes.md#fetch) reads [items](records.md#items) from."
    return _page("sources", Source, f"{place} The key that holds its address names its kind.")


def tools() -> str:
    place = "A tool is something that an [`agent`](nodes.md#agent) may call."
    return _page("tools", Tool, f"{place} It is written under the workflow's `tools`, and `type` names its kind.")


def targets() -> str:
    place = "A target is where an answer or an alert is sent. It is written under `deliver` or `alert`."
    return _page("targets", Target, f"{place} The key that holds its address names its kind.")


def example_of(kind: type[Kind]) -> Any:
    return kind.build(yaml.safe_load(kind.example))


def _page(group: str, base: type[Kind], opening: str) -> str:
    members, tables = Registry().kinds(group), FieldTables()
    summaries = ((f"[`{name}`](#{name})", summary_of(kind)) for name, kind in members.items())
    blocks = [f"## Fields of all {group}", *tables.of(base, 3)]
    if base is Node:
        blocks += ["## Fields of nodes that call a model", *tables.of(ModelNode, 3, shared=Node)]
    for name, kind in members.items():
        shared = ModelNode if issubclass(kind, ModelNode) else base
        summary, details, topics = with_topics(kind, 3)
        fields, *mappings = tables.of(kind, 3, name, shared)
        blocks += [f"## `{name}`", summary, fenced("yaml", kind.example), fields, " ".join(_facts(kind))]
        blocks += [details, topics, *mappings]
    top = [opening, table(("Kind", "What it does"), summaries), notation(blocks)]
    return page(group.capitalize(), "the declaration of each kind", top + blocks)


def _facts(kind: Any) -> Iterator[str]:
    if issubclass(kind, Node):
        yield f"**Ports in:** {_ports(kind.ins)}. **Ports out:** {_ports(kind.outs, kind.named_ports)}."
    if issubclass(kind, ModelNode):
        yield "It also takes [the fields of nodes that call a model](#fields-of-nodes-that-call-a-model)."
    if issubclass(kind, Source):
        fields = example_of(kind).item_type().fields
        if extra := [name for name in fields if name not in ITEM.fields]:
            yield f"Besides [the usual fields](records.md#items), its items have {code(extra)}."


def _ports(ports: tuple[Port, ...], more: str = "") -> str:
    names = [f"`{port.name}`" + " (optional)" * port.optional for port in ports]
    return listed([*names, *filter(None, [more])]) or "none"
