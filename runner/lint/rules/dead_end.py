"""A port that needs an edge has none."""

from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_node

STAGE = "wiring"
_BRANCHES = ("same", "feedback")


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    for name, node in workflow.nodes.items():
        wired_in = {edge.target_port for edge in graph.entering[name]}
        wired_out = {edge.source_port for edge in graph.leaving[name]}
        unfed = [port.name for port in node.ins if not port.optional and port.name not in wired_in]
        loose = [port.name for port in node.all_out_ports() if not port.optional and port.name not in wired_out]
        if workflow.is_body and wired_out:  # a task may end with nothing
            loose = [port.name for port in node.all_out_ports() if port.name in loose and port.type not in _BRANCHES]
        if loose:
            ports = " and ".join(f"`{name}.{port}`" for port in loose)
            source = name if loose[0] == "out" else f"{name}.{loose[0]}"
            message = f"Nothing is wired to {ports}, so a value that leaves there would be lost."
            yield at_node(name, message, f"Add an edge `{source} -> ...`.")
        elif unfed:
            message = f"Nothing is wired into `{name}.{unfed[0]}`, and the {node.type} cannot work without it."
            yield at_node(name, message, f"Add an edge `... -> {name}.{unfed[0]}`.")
