"""An edge or a `fallback` names a port that its node does not have."""

from runner.base.errors import suggest
from runner.kinds.nodes.router import Router
from runner.lint.context import Context, Problems, at_edge
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    for name, router in workflow.nodes.items():
        if isinstance(router, Router) and router.fallback and router.fallback not in router.branches:
            message = f"{name!r} has no branch {router.fallback!r} to fall back on."
            yield Problem(("nodes", name, "fallback"), message, suggest(router.fallback, router.branches, "branches"))
    outs = {name: dict.fromkeys(port.name for port in node.out_ports()) for name, node in workflow.nodes.items()}
    ins = {name: dict.fromkeys(port.name for port in node.ins) for name, node in workflow.nodes.items()}
    for edge in workflow.edges:
        ends = (
            ("out", edge.source, edge.source_port, outs[edge.source]),
            ("in", edge.target, edge.target_port, ins[edge.target]),
        )
        for side, name, port, known in ends:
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
