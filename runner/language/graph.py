"""The one analysis of a workflow's wiring. The linter and the compiler both read it, so what lints is what runs."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import TypeVar

from runner.kinds.node import Node, Port, PortType
from runner.language.edges import Edge

T = TypeVar("T")


@dataclass(frozen=True)
class Loop:
    edge: Edge
    body: frozenset[str]
    """The edge's target, and every node that reaches its source without passing the target."""


def reach(origins: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    """The origins, and all that can be reached from them."""
    found = set(origins)
    pending = list(found)
    while pending:
        for name in neighbours(pending.pop()):
            if name not in found:
                found.add(name)
                pending.append(name)
    return found


class Graph:
    """Needs every edge to name real nodes and ports, and nothing more."""

    def __init__(self, nodes: Mapping[str, Node], edges: Sequence[Edge]) -> None:
        self.nodes, self.edges = nodes, edges
        self.leaving: dict[str, list[Edge]] = {name: [] for name in nodes}
        self.entering: dict[str, list[Edge]] = {name: [] for name in nodes}
        for edge in edges:
            self.leaving[edge.source].append(edge)
            self.entering[edge.target].append(edge)
        self._types: dict[tuple[str, str], PortType] = {}

    def in_port(self, edge: Edge) -> Port:
        return next(port for port in self.nodes[edge.target].ins if port.name == edge.target_port)

    def out_port(self, edge: Edge) -> Port:
        return next(port for port in self.nodes[edge.source].all_out_ports() if port.name == edge.source_port)

    def edges_from(self, name: str, port: str) -> list[Edge]:
        return [edge for edge in self.leaving[name] if edge.source_port == port]

    def feeds(self, name: str) -> list[Edge]:
        """The edges into a node's `in`."""
        return [edge for edge in self.entering[name] if edge.target_port == "in"]

    def carries_an_error(self, edge: Edge) -> bool:
        return self.nodes[edge.source].is_error_port(edge.source_port)

    def feeds_by_source(self, name: str) -> list[Edge]:
        """As `feeds`, but a worker's results and errors count as one edge, since each task takes one of the two."""
        feeds = self.feeds(name)
        results = {edge.source for edge in feeds if not self.carries_an_error(edge)}
        workers = {name for name in results if self.nodes[name].on_error == "route" and self.dispatcher(name)}
        return [edge for edge in feeds if not (edge.source in workers and self.carries_an_error(edge))]

    def outlet(self, edge: Edge) -> tuple[str, str]:
        """Edges with the same one can be taken together. A worker's all can, since its tasks end apart."""
        takes_both = self.nodes[edge.source].on_error == "route" and self.dispatcher(edge.source)
        return edge.source, "" if takes_both else edge.source_port

    def workers(self, fan_out: str) -> list[str]:
        return [edge.target for edge in self.leaving[fan_out] if not self.carries_an_error(edge)]

    @functools.cached_property
    def starts(self) -> list[str]:
        """The input, and each node that may leave `in` unwired and does."""
        return [name for name, node in self.nodes.items() if all(p.optional for p in node.ins) and not self.feeds(name)]

    def downstream(self, names: Iterable[str]) -> set[str]:
        """These nodes and all that they reach."""
        return reach(names, lambda name: (edge.target for edge in self.leaving[name]))

    def upstream(self, name: str, ignoring: frozenset[Edge] = frozenset()) -> set[str]:
        """The nodes that reach this one. It is among them only if it is in a loop."""

        def sources(of: str) -> list[str]:
            return [edge.source for edge in self.entering[of] if edge not in ignoring]

        return reach(sources(name), sources)

    @functools.cached_property
    def order(self) -> list[str]:
        """Each node after all that feed it. Needs every cycle to close on a loop port."""
        return list(
            TopologicalSorter({name: [edge.source for edge in self.feeds(name)] for name in self.nodes}).static_order()
        )

    @functools.cached_property
    def looped(self) -> set[str]:
        return {name for loop in self.loops for name in loop.body}

    @functools.cached_property
    def after_fetch(self) -> set[str]:
        """The nodes that text from outside can reach."""
        return self.downstream(name for name, node in self.nodes.items() if node.reads_sources)

    @functools.cached_property
    def loops(self) -> list[Loop]:
        def body(edge: Edge) -> frozenset[str]:
            def sources(name: str) -> list[str]:
                return [] if name == edge.target else [entering.source for entering in self.entering[name]]

            return frozenset(reach([edge.source, edge.target], sources))

        return [Loop(edge, body(edge)) for edge in self.edges if self.in_port(edge).loop]

    @functools.cached_property
    def sent_back_through(self) -> dict[str, frozenset[str]]:
        """For each node that sends feedback back, the other nodes of its loop."""
        through: dict[str, frozenset[str]] = {}
        for loop in self.loops:
            if loop.edge.target_port == "feedback":
                sender = loop.edge.source
                through[sender] = through.get(sender, frozenset()) | loop.body - {sender}
        return through

    def awaited_by(self, join: str) -> set[str]:
        """The nodes that can still deliver to a join in this lap of the loops that hold it."""
        return self.upstream(join, frozenset(loop.edge for loop in self.loops if join in loop.body))

    def dispatcher(self, name: str) -> str | None:
        """The map or supervisor whose tasks this node works on."""
        return next((edge.source for edge in self.feeds(name) if self.out_port(edge).type == "tasks"), None)

    def carries(self, edge: Edge) -> PortType:
        """The static type of an edge. Items stay items through branch ports and joins that pass them on."""
        trail: dict[tuple[str, str], None] = {}
        declared = self.out_port(edge).type
        found: PortType = "value"
        while (port := (edge.source, edge.source_port)) not in trail:
            trail[port] = None
            if port in self._types or not (passed := self.passed_on(edge)):
                found = self._types.get(port, self.out_port(edge).type)
                break
            edge = passed
        if len(trail) > 1 or declared == "same":
            found = "items" if found == "items" else "value"
        self._types[next(iter(trail))] = found
        return found

    def passed_on(self, edge: Edge) -> Edge | None:
        """The edge whose value this one carries on, if any."""
        node, feeds = self.nodes[edge.source], self.feeds_by_source(edge.source)
        if len(feeds) != 1 or self.carries_an_error(edge):
            return None
        if node.has_body:
            return feeds[0] if edge.source_port == "out" else None
        if node.relays():
            if (dispatcher := self.dispatcher(feeds[0].source)) is None:
                return None if node.makes_list() and not self.nodes[feeds[0].source].has_body else feeds[0]
            return next(iter(self.feeds(dispatcher)), None) if self.nodes[dispatcher].splits_value else None
        return feeds[0] if self.out_port(edge).type == "same" else None
