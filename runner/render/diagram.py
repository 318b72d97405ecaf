"""What a drawing shows: a box per node and an arrow per edge. Tools and skills are not steps, so they are in boxes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from runner.content.values import plural
from runner.kinds.node import Node, Shape
from runner.language.edges import Edge
from runner.language.workflow import Workflow

# The first three are for a change, and the others for a run.
Mark = Literal["added", "removed", "changed", "ran", "failed", "waiting"]
Wire = tuple[str, str, str, str]

_MOST_LISTED = 12


def wire(edge: Edge) -> Wire:
    """An edge's source and its port, then its target and its port."""
    return edge.source, edge.source_port, edge.target, edge.target_port


@dataclass(frozen=True)
class Box:
    name: str
    shape: Shape
    lines: tuple[str, ...]
    mark: Mark | None


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    lines: tuple[str, ...]
    loop: bool
    mark: Mark | None


@dataclass(frozen=True)
class Diagram:
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


def diagram_of(workflow: Workflow, nodes: Mapping[str, Mark], edges: Mapping[Wire, Mark]) -> Diagram:
    # Mermaid turns whichever edge of a loop it meets last. With the starts first, that is the one that goes back.
    names = dict.fromkeys([*workflow.graph.starts, *workflow.nodes])
    return Diagram(
        tuple(box_of(workflow, name, nodes.get(name)) for name in names),
        tuple(arrow_of(workflow, edge, edges.get(wire(edge))) for edge in workflow.edges),
    )


def box_of(workflow: Workflow, name: str, mark: Mark | None) -> Box:
    node = workflow.nodes[name]
    return Box(name, node.shape(), (node.type, *_facts(workflow, node)), mark)


def arrow_of(workflow: Workflow, edge: Edge, mark: Mark | None) -> Arrow:
    graph = workflow.graph
    loop = graph.in_port(edge).loop
    ports = [port for port, usual in ((edge.source_port, "out"), (edge.target_port, "in")) if port != usual]
    if edge.source_port == "out" and workflow.nodes[edge.source].named_ports:
        ports.insert(0, "out")
    lines = [" → ".join(ports)] if ports else []
    if loop:
        laps = workflow.nodes[edge.target].most_laps() or workflow.nodes[edge.source].most_laps()
        assert laps
        lines.append(f"up to {plural(*laps)}")
    elif graph.out_port(edge).type == "tasks":
        lines.append("each task")
    return Arrow(edge.source, edge.target, tuple(lines), loop, mark)


def _facts(workflow: Workflow, node: Node) -> Iterator[str]:
    if node.description.strip():
        yield node.description
    if most := node.most_tasks():
        yield f"up to {plural(most, 'task')}"
    yield from node.captions()
    kinds = {name: f" ({tool.type})" for name, tool in workflow.tools.items() if tool.type != name}
    waits = {name: ", with approval" for name, tool in workflow.tools.items() if tool.approval}
    bound = [f"tool: {name}{kinds.get(name, '')}{waits.get(name, '')}" for name in node.texts("tool")]
    bound += [f"skill: {path}" for path in node.texts("skill")]
    yield from bound[:_MOST_LISTED]
    if len(bound) > _MOST_LISTED:
        yield f"and {len(bound) - _MOST_LISTED} more"
