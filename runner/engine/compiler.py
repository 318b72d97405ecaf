"""A workflow's own nodes and edges as a LangGraph `StateGraph`, to inspect and draw. `scheduling` runs them."""

import functools
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from runner.core.errors import Refused
from runner.language.workflow import Workflow


class State(TypedDict):
    """Empty, since values are kept in the run's journal."""


Compiled = CompiledStateGraph[State, None, State, State]


def compile_workflow(workflow: Workflow) -> Compiled:
    graph = workflow.graph
    builder = StateGraph(State)
    # As a partial, since LangGraph takes a plain function apart in search of subgraphs, which is slow.
    action: Any = functools.partial(_refuse)
    for name in workflow.nodes:
        ports: dict[str, list[str]] = {}
        for edge in graph.leaving[name]:
            ports.setdefault(edge.target, []).append(edge.source_port)
        labels: dict[str, Any] = {to: None if used == ["out"] else ", ".join(used) for to, used in ports.items()}
        builder.add_node(name, action, destinations=labels or (END,), input_schema=State)
    for name in graph.starts:
        builder.add_edge(START, name)
    return builder.compile(name=workflow.name)


def _refuse(state: State) -> None:
    raise Refused("This graph needs a run around it.", "Call `.run()` or `.ask()` on the loaded workflow.")
