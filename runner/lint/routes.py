"""A workflow with its mounts laid out in place: what runs before each node, and whose values the node reads."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from runner.kinds.effects import Effects
from runner.kinds.node import Node
from runner.kinds.tool import Tool
from runner.language.graph import reach
from runner.language.mounts import mount_at
from runner.language.template_names import templates_of
from runner.language.workflow import Workflow
from runner.lint.context import node_at

DEEPEST = 20
"""Limit: The rule `trust` follows a workflow's mounts {} levels deep, and through {MOST_PLACES} nodes. A workflow that
is mounted beyond that is only checked by itself.
"""
MOST_PLACES = 2000


class Link(NamedTuple):
    source: "Place"
    approved: bool = False
    """Whether a person stands on it."""
    loop: str = ""
    """The port that it enters, if it closes a loop."""
    fixed: bool = False
    """Whether it carries only the file's own words."""


@dataclass(eq=False)
class Place:
    """A node, or with no `node` an input."""

    path: str
    node: Node | None = None
    effects: Effects = Effects()
    tools: dict[str, Effects] = field(default_factory=dict)
    after: list[Link] = field(default_factory=list)
    reads: list[Link] = field(default_factory=list)
    """The edges whose values it uses."""
    names: list["Place"] = field(default_factory=list)
    """The nodes and inputs that it reads by name."""
    loop_heads: list["Place"] = field(default_factory=list)

    def before(self) -> Iterator["Place"]:
        return (link.source for link in self.after if not link.loop)

    def unapproved(self) -> Iterator["Place"]:
        return (link.source for link in self.after if not link.approved and not link.loop)

    @functools.cached_property
    def named_unapproved(self) -> list["Place"]:
        """Those of `names` that lead here with no approval between."""
        if not self.names:
            return []
        open_to = reach([self], lambda place: (link.source for link in place.after if not link.approved))
        return [place for place in self.names if place in open_to]


def route(start: Place, steps: Callable[[Place], Iterable[Place]], goal: Callable[[Place], object]) -> list[Place]:
    """The shortest way from a goal back to `start`, which may be one itself. Empty if there is none."""
    came: dict[Place, Place | None] = {start: None}
    pending = deque([start])
    while pending:
        if goal(place := pending.popleft()):
            found = [place]
            while previous := came[found[-1]]:
                found.append(previous)
            return found
        for other in steps(place):
            if other not in came:
                came[other] = place
                pending.append(other)
    return []


def _effects_of(tool: Tool) -> Effects:
    """A person who sees each call stands before all that it sends or changes."""
    return tool.effects()._replace(sends=False, changes=False) if tool.approval else tool.effects()


class Routes:
    def __init__(self, workflow: Workflow, mounted: Callable[[Workflow, str], Workflow | None]) -> None:
        self._mounted = mounted
        self.places: list[Place] = []
        self.inputs = {name: Place(f"inputs.{name}") for name in workflow.inputs}
        self.start = Place("")
        for place in self.inputs.values():
            place.after.append(Link(self.start))
        self.outputs = self._lay_out(workflow, "", self.inputs, [Link(self.start)], [])

    def _lay_out(
        self, workflow: Workflow, prefix: str, inputs: dict[str, Place], entry: list[Link], heads: list[Place]
    ) -> list[Place]:
        """Gives its outputs."""
        graph = workflow.graph
        places = {name: Place(prefix + name, node, node.effects()) for name, node in workflow.nodes.items()}
        self.places += places.values()
        for at, tool in workflow.marked["tool"]:
            if tool in workflow.tools:
                places[str(at[1])].tools[tool] = _effects_of(workflow.tools[tool])
        used: dict[str, dict[str, set[tuple[str, str | None]]]] = {name: {} for name in places}
        for at, uses in templates_of(workflow):
            if name := node_at(at):
                used[name].setdefault(str(at[3]) if at[2] == "with" else "", set()).update(uses.names)

        def connect(place: Place, name: str, names: set[tuple[str, str | None]], reads_value: bool) -> None:
            takes = reads_value or any(variable == "value" for variable, _ in names)
            place.reads = [link for link in place.after if (takes or link.loop) and link.source.node]
            for variable, member in sorted(names, key=str):
                known = inputs if variable == "inputs" else places if variable == "nodes" else {}
                every = known if variable != "nodes" or member else sorted(graph.upstream(name))
                place.names += [known[key] for key in ([member] if member else every) if key in known]

        for name, node in workflow.nodes.items():
            place = places[name]
            place.loop_heads = heads + [places[loop.edge.target] for loop in graph.loops if name in loop.body]
            for edge in graph.entering[name]:
                source, loop = workflow.nodes[edge.source], edge.target_port if graph.in_port(edge).loop else ""
                approved = source.approves(edge.source_port) or (loop == "feedback" and source.waits_for_person)
                place.after.append(Link(places[edge.source], approved, loop, edge.source_port in source.fixed_ports))
            if name in graph.starts:
                place.after += [*entry, *map(Link, inputs.values())]
            # The templates of a node that passes its value on only decide where that goes.
            passes_on = any(port.type == "same" for port in node.out_ports())
            names = set() if passes_on else set().union(*used[name].values())
            names |= {("inputs", key) for key in workflow.inputs_read_by(name)}
            takes_task = workflow.is_body and not node.ins and not used[name]
            connect(place, name, names, node.reads_value() or takes_task)
            within = prefix.count("/") < DEEPEST and len(self.places) < MOST_PLACES
            if node.is_mount and within and (child := self._mounted(workflow, name)):
                given = {key: Place(f"{place.path}/inputs.{key}", after=place.after) for key in child.inputs}
                given = inputs if child.is_body else given
                for key, one in () if child.is_body else given.items():
                    as_text = key == "text" and mount_at(workflow, name).with_ is None
                    connect(one, name, used[name].get(key, set()), as_text)
                ends = self._lay_out(child, f"{place.path}/", given, place.after, place.loop_heads)
                items = place.reads if child.is_body else []  # a map gives its items back with their results
                place.after, place.reads, place.names = list(map(Link, ends)), [*map(Link, ends), *items], []
        return [place for place in places.values() if place.node and place.node.is_output]
