"""Turns a workflow into a LangGraph `StateGraph`.

Plain LangGraph edges fire a join twice after uneven branches, and never after an untaken one. So the state holds
a token on each edge that has something to deliver. A node takes its tokens, leaves new ones on the port that it
chose, and wakes their targets. A join goes back to sleep while any token can still reach it, and is woken again
by the node that delivers such a token, or drops it.

Tokens are only keys of steps. Values stay in the journal, so a checkpoint does not grow with them.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from runner.core.errors import Refused
from runner.engine.context import Paused, Scope
from runner.engine.node_step import run_node
from runner.language.edges import Edge
from runner.language.workflow import Workflow


def _merge(held: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (held | changes).items() if value is not None}


class State(TypedDict):
    # The underscores keep these apart from every name that a node can have.
    _tokens: Annotated[dict[str, list[str]], _merge]
    """An edge's place in the workflow, to the keys of the steps that it carries."""
    _laps: Annotated[dict[str, int], _merge]
    """How often each node in a loop has run."""


Compiled = CompiledStateGraph[State, Scope, State, State]


def compile_workflow(workflow: Workflow) -> Compiled:
    graph = workflow.graph
    builder = StateGraph(State, context_schema=Scope)
    places = {edge: str(place) for place, edge in enumerate(workflow.edges)}
    awaited = {name: graph.awaited_by(name) for name, node in workflow.nodes.items() if node.gathers()}
    for name in workflow.nodes:
        ports: dict[str, list[str]] = {}
        for edge in graph.leaving[name]:
            ports.setdefault(edge.target, []).append(edge.source_port)
        labels: dict[str, Any] = {to: None if used == ["out"] else ", ".join(used) for to, used in ports.items()}
        # As a partial, since LangGraph takes a plain function apart in search of subgraphs, which is slow.
        action: Any = functools.partial(_action(workflow, name, places, awaited))
        builder.add_node(name, action, destinations=labels or (END,), input_schema=State)
    for name in graph.starts:
        builder.add_edge(START, name)
    return builder.compile(name=workflow.name)


def _action(
    workflow: Workflow, name: str, places: dict[Edge, str], awaited: dict[str, set[str]]
) -> Callable[..., Command[Any]]:
    graph = workflow.graph
    joins_ahead = [join for join, feeders in awaited.items() if name in feeders]

    def action(state: State, runtime: Runtime[Scope]) -> Command[Any]:
        if runtime.context is None:
            raise Refused("This graph needs a run around it.", "Call `.run()` or `.ask()` on the loaded workflow.")
        tokens = state["_tokens"]
        delivered = {edge: tokens[places[edge]] for edge in graph.entering[name] if places[edge] in tokens}
        if graph.entering[name] and not delivered:
            return Command()  # a join that was woken again after it fired
        if name in awaited and any(workflow.edges[int(place)].target in awaited[name] for place in tokens):
            return Command()
        lap = state["_laps"].get(name, 0)
        try:
            steps = run_node(runtime.context, name, lap, delivered)
        except Exception as error:
            if not isinstance(error, Paused):
                runtime.context.fail(error)
            # An interrupt lets the nodes under way finish, and leaves the checkpoint as it was. It is never resumed
            # with a value: the node starts again, and an approval finds its answer in the ledger.
            interrupt(name)
            raise
        sent = {
            edge: keys
            for edge in graph.leaving[name]
            if (keys := [step.key for step in steps if _takes(edge, step.port, step.tasks)])
        }
        update = {
            "_tokens": {places[edge]: None for edge in delivered} | {places[edge]: keys for edge, keys in sent.items()},
            "_laps": {name: lap + 1} if name in graph.looped else {},
        }
        targets = dict.fromkeys(edge.target for edge in sent)
        unfed_joins = [
            join
            for join in joins_ahead
            if join not in targets
            and awaited[join].isdisjoint(targets)
            and any(places[edge] in tokens for edge in graph.entering[join])
        ]
        return Command(update=update, goto=[*targets, *unfed_joins])

    return action


def _takes(edge: Edge, port: str | None, tasks: list[tuple[str, Any]]) -> bool:
    return edge.source_port == port and (not tasks or any(worker == edge.target for worker, _ in tasks))
