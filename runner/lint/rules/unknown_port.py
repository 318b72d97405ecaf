"""An edge or a `fallback` names a port that its node does not have."""

from runner.base.errors import suggest
from runner.lint.context import Context, Problems, at_edge
from runner.spec.workflow import Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    for edge in workflow.edges:
        ends = (
            ("out", edge.source, edge.source_port, workflow.nodes[edge.source].out_ports()),
            ("in", edge.target, edge.target_port, workflow.nodes[edge.target].ins),
        )
        for side, name, port, ports in ends:
            known = [port.name for port in ports]
            if port in known:
                continue
            node = f"The {workflow.nodes[name].type} {name!r}"
            if not known:
                yield at_edge(edge, f"{node} has no {side} port, so `{edge}` cannot be wired.", "Remove the edge.")
            elif port == side:
                spelled = " or ".join(f"`{name}.{port}`" for port in known)
                yield at_edge(edge, f"{node} has no default {side} port.", f"Name one: {spelled}.")
            else:
                yield at_edge(edge, f"{node} has no {side} port {port!r}.", suggest(port, known, f"{side} ports"))
