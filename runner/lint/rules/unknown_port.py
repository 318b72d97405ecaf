"""An edge or a router's `fallback` names a port that its node does not have."""

from runner.core.errors import suggest
from runner.kinds.node import ERROR
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    outs = {name: dict.fromkeys(port.name for port in node.out_ports()) for name, node in workflow.nodes.items()}
    for at, port in workflow.marked["port"]:
        if port not in (branches := outs[str(at[1])]):
            yield Problem(at, f"{at[1]!r} has no branch {port!r} to fall back on.", suggest(port, branches, "branches"))
    for name, node in workflow.nodes.items():
        if node.on_error == "route" and ERROR.name in outs[name]:
            message = f"{name!r} has a port `error` of its own, so `on_error: route` cannot add one."
            yield Problem(("nodes", name, "on_error"), message, "Rename that branch or case.")
        outs[name] = dict.fromkeys(port.name for port in node.all_out_ports())
    ins = {name: dict.fromkeys(port.name for port in node.ins) for name, node in workflow.nodes.items()}
    for edge in workflow.edges:
        ends = (
            ("out", edge.source, edge.source_port, outs[edge.source]),
            ("in", edge.target, edge.target_port, ins[edge.target]),
        )
        for side, name, port, known in ends:
            if port in known:
                continue
            named = f"The {workflow.nodes[name].type} {name!r}"
            if (side, port) == ("out", ERROR.name):
                yield at_edge(edge, f"{named} has no out port 'error'.", "Give it `on_error: route`.")
            elif not known:
                yield at_edge(edge, f"{named} has no {side} port, so `{edge}` cannot be wired.", "Remove the edge.")
            elif port == side:
                spelled = " or ".join(f"`{name}.{port}`" for port in known)
                yield at_edge(edge, f"{named} has no default {side} port.", f"Name one: {spelled}.")
            else:
                yield at_edge(edge, f"{named} has no {side} port {port!r}.", suggest(port, known, f"{side} ports"))
