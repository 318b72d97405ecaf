"""Draws a workflow, as Mermaid or as SVG."""

from collections.abc import Mapping
from typing import Literal

from runner.language.workflow import Workflow
from runner.render.diagram import Mark, Wire, diagram_of
from runner.render.mermaid import as_mermaid
from runner.render.svg import as_svg


def draw(
    workflow: Workflow,
    form: Literal["mermaid", "svg"] = "mermaid",
    *,
    nodes: Mapping[str, Mark] | None = None,
    edges: Mapping[Wire, Mark] | None = None,
) -> str:
    """A drawable workflow, with a mark on any of its nodes (by name) and edges (by `wire(edge)`)."""
    diagram = diagram_of(workflow, nodes or {}, edges or {})
    return as_svg(diagram) if form == "svg" else as_mermaid(diagram)
