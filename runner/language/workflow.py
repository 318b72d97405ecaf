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
    """A workflow is a set of nodes and the edges between them.

    It is in `workflows/NAME.yaml`, or in `workflows/NAME/workflow.yaml` if it has other files beside it. The file is
    YAML 1.2, so `no` and `7:30` are text. Anchors work, and a top-level key that starts with `x-` is a place to keep
    them. Paths are relative to the file and cannot leave the repo.

    **Edges.** `a.x -> b.y` wires the port `x` of `a` to the port `y` of `b`. If you name no ports, they are `out` and
    `in`. A port that feeds several nodes starts them in parallel. An `in` takes one edge, so branches must meet at a
    `join` or a `brief`, even if only one of them can run.

    **Values.** A value is text, JSON data or a list of items. Where a node needs text, data is written as JSON and
    items as a numbered list of links.

    **Loops.** An edge into `feedback`, or into a planner's `next`, closes a loop. Only a grader's `revise`, an
    approval's `rejected` and the ports of a switch with `max_attempts` can enter `feedback`. Each of those nodes counts
    its own attempts, and starts counting again once a value has passed it.

    **Parallel branches.** A node starts as soon as its own input is ready. The exception is a node that can see into a
    branch beside it, such as a guard that blocks, a grader that checks against all sources, or a template that uses
    `nodes` as a whole. Until that node has run, the branches advance together one node at a time, so that the result
    does not depend on their speed.

    **Errors.** A node does not retry after a refused key, a spent credit or a request that is too large. When a node
    fails, calls that are under way finish, nothing new starts and the run fails.

    With `on_error: route`, a mapping with `node`, `kind` and `message` leaves by the node's `error` port, which must be
    wired. A worker's `error` goes to a join. A run that answers after an error is `degraded`, and the items that the
    failed node was given come again in the next run.

    For a mount, `node` names the inner node that failed. A `fetch` leaves by `error` if it could read none of its
    sources, or if a source failed, there is nothing new and its `empty` is not wired. `error` may enter a planner's
    `next`, but never `feedback`.

    A spent budget, a broken policy, a cancellation and the run's own time-out always fail the run, whatever `on_error`
    says.
    """

    is_body: bool = False
    """Whether it is written inside a map. It then has the name and the document of the workflow around it."""

    description: str = declare(TEXT, "What the workflow does.", default="")
    model: str | None = declare(
        WORDS,
        "The model for nodes that name none. By default it is the alias `default`, or else `local`.",
        "model",
        default=None,
    )
    budget: Budget = declare(
        BUDGET, "The most that it may spend, in US dollars. A single number is the limit for one run.", default={}
    )
    timeout: int | None = declare(
        POSITIVE_DURATION,
        "The longest that a run may work. Time spent waiting for a person or a batch does not count.",
        default=None,
    )
    inputs: dict[str, Schema] = declare(
        mapping_of(JSON_SCHEMA, NAME),
        "Each input's name, with its JSON Schema. An input is required unless it has a `default`.",
        default={"text": {"type": "string", "default": ""}},
    )
    tools: dict[str, Tool] = declare(
        mapping_of(one_of("tools"), NAME), "The tools that its agents may list, by name.", default={}
    )
    nodes: dict[str, Node] = declare(
        mapping_of(one_of("nodes"), NAME),
        "The nodes, by name. A name is a letter followed by letters, digits, `_` or `-`.",
    )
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
