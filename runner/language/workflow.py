import functools
from collections.abc import Iterator
from dataclasses import replace

from runner.kinds.fields import (
    JSON_SCHEMA,
    NAME,
    POSITIVE_DURATION,
    TEXT,
    WORDS,
    Schema,
    Type,
    declare,
    list_of,
    mapping_of,
)
from runner.kinds.limits import BUDGET, Budget
from runner.kinds.node import Node
from runner.kinds.tool import Tool
from runner.kinds.variants import one_of
from runner.language.edges import Edge, parse_chain
from runner.language.file import File
from runner.language.graph import Graph
from runner.language.validation import Problem, check_value

MAX_NODES = 1000
"""Limit: A workflow may have {} nodes, counting those in the bodies of its maps. Mounts may nest to any depth."""
_EDGES = Type(
    list_of(TEXT).schema, lambda chains: tuple(edge for n, chain in enumerate(chains) for edge in parse_chain(chain, n))
)


def in_body(name: str, problem: Problem) -> Problem | None:
    """A body's problem at its place in the file. None if it is about what the body shares with the outer workflow."""
    return (
        replace(problem, at=("nodes", name, "body", *problem.at))
        if problem.at[:1] in (("nodes",), ("edges",))
        else None
    )


class Workflow(File):
    """A graph of nodes, wired port to port."""

    is_body: bool = False
    """Whether it is written inside a map. It then has the name and the document of the workflow around it."""

    description: str = declare(TEXT, "What the workflow does.", default="")
    model: str | None = declare(WORDS, "The model of nodes that name none.", "model", default=None)
    budget: Budget = declare(BUDGET, "The most it may spend. A number is short for `{run: N}`.", default={})
    timeout: int | None = declare(
        POSITIVE_DURATION, "The longest a run may work. Waiting does not count.", default=None
    )
    inputs: dict[str, Schema] = declare(
        mapping_of(JSON_SCHEMA, NAME),
        "Name to JSON Schema. An input is required unless it has a `default`.",
        default={"text": {"type": "string", "default": ""}},
    )
    tools: dict[str, Tool] = declare(mapping_of(one_of("tools"), NAME), "Name to tool, for agents to list.", default={})
    nodes: dict[str, Node] = declare(mapping_of(one_of("nodes"), NAME), "Name to node.")
    edges: tuple[Edge, ...] = declare(_EDGES, "Each is `node[.port] -> node[.port]`, or a chain `a -> b -> c`.")

    @functools.cached_property
    def graph(self) -> Graph:
        return Graph(self.nodes, self.edges)

    @functools.cached_property
    def children(self) -> dict[str, "Workflow"]:
        """What each mount runs, as `mounts.mounted` has found it."""
        return {}

    @functools.cached_property
    def bodies(self) -> dict[str, "Workflow"]:
        """What each map with a `body` runs."""
        shared = {key: self.data[key] for key in ("inputs", "model", "tools") if key in self.data}
        written = {
            name: shared | self.data["nodes"][name]["body"] for name, node in self.nodes.items() if node.has_body
        }
        return {
            name: Workflow.build(data, name=self.name, document=replace(self.document, data=data), is_body=True)
            for name, data in written.items()
        }

    def with_bodies(self) -> list["Workflow"]:
        return [self, *(inner for body in self.bodies.values() for inner in body.with_bodies())]

    def asks_a_person(self, name: str) -> bool:
        """Whether a node waits for one, itself or before it calls a tool."""
        tools = (self.tools.get(tool) for tool in self.nodes[name].texts("tool"))
        return self.nodes[name].waits_for_person or any(tool and tool.approval for tool in tools)

    def inputs_read_by(self, name: str) -> set[str]:
        """Other than by a template. A body's input node reads its task instead."""
        node = self.nodes[name]
        return set() if self.is_body and not node.ins else node.inputs_read(self.inputs)

    def problems(self) -> Iterator[Problem]:
        inputs = [name for name, node in self.nodes.items() if not node.ins]
        for name in inputs[1:]:
            hint = f"Wire {inputs[0]!r} to every node that needs it."
            message = f"{name!r} is a second input node, and a workflow has at most one."
            yield Problem(("nodes", name), message, hint, True)
        for name, node in self.nodes.items():
            for at, message, hint in node.faults():
                yield Problem(("nodes", name, *at), message, hint, on_key=True)
        for name, body in self.bodies.items():
            yield from filter(None, (in_body(name, problem) for problem in body.problems()))
        for name, schema in self.data.get("inputs", {}).items():
            for problem in check_value(schema, schema["default"], "Its default")[:1] if "default" in schema else ():
                message = f"The input {name!r} is wrong. {problem.message}"
                yield Problem(("inputs", name, "default"), message, problem.hint)
