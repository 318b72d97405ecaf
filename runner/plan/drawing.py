"""One diagram of both versions of a workflow."""

from collections.abc import Callable, Collection
from dataclasses import replace

from runner.language.workflow import Workflow
from runner.plan.fields import same
from runner.plan.files import users_of
from runner.render.diagram import Diagram, Mark, Wire, arrow_of, box_of, diagram_of, wire


def overlay(old: Workflow | None, new: Workflow, touched: Collection[str]) -> Diagram:
    """Both can be drawn. `touched` are the nodes whose skills, knowledge or code changed."""
    if not old:
        return diagram_of(new, dict.fromkeys(new.nodes, "added"), {})
    changed = {*touched, *(name for name, node in new.nodes.items() if not same(old.nodes.get(name), node))}
    for name, tool in new.tools.items():
        changed |= set() if same(old.tools.get(name), tool) else users_of(new, name)
    nodes: dict[str, Mark] = {name: "changed" if name in old.nodes else "added" for name in changed}
    before, after = ({wire(edge): edge for edge in workflow.edges} for workflow in (old, new))
    edges: dict[Wire, Mark] = dict.fromkeys(after.keys() - before.keys(), "added")
    for key in before.keys() & after.keys():
        if arrow_of(old, before[key], None) != arrow_of(new, after[key], None):
            edges[key] = "changed"
    kept = diagram_of(new, nodes, edges)
    return Diagram(
        (*kept.boxes, *(box_of(old, name, "removed") for name in old.nodes if name not in new.nodes)),
        (*kept.arrows, *(arrow_of(old, edge, "removed") for key, edge in before.items() if key not in after)),
    )


def masked(diagram: Diagram, mask: Callable[[str], str]) -> Diagram:
    return replace(diagram, boxes=tuple(replace(box, lines=tuple(map(mask, box.lines))) for box in diagram.boxes))
