"""A loop has a shape in which a lap could leave it early, run twice at once, or never end.

Each edge into `feedback` or `next` makes a loop. The node that the edge enters is the loop's head. The loop holds the
head, and every node that can reach the edge without passing the head. Lint accepts the loop if all of these are true:

1. Every path from the start of the run to the returning edge passes the head.
2. No port feeds both a node inside the loop and a node outside it.
3. Parallel branches inside the loop meet at one join before any of them leaves the loop or returns to the head.
4. No path leads from a planner's `done` back to its `next`.
5. No feedback from inside a planner's loop returns to a node before the planner.
"""

import functools
from collections.abc import Iterator

from runner.language.edges import Edge
from runner.language.graph import Graph, Loop, reach
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    graph = workflow.graph
    # A loop that breaks one condition tends to break the later ones, and so do the loops around it.
    for condition in (_entered_past_its_head, _goes_on_after_done, _leaks, _leaves_before_meeting, _restarts_a_plan):
        problems: dict[object, Problem] = {}
        for loop in graph.loops:
            for problem in condition(graph, loop):
                problems.setdefault(problem.at, problem)
        if problems:
            yield from problems.values()
            return


def _entered_past_its_head(graph: Graph, loop: Loop) -> Problems:
    edge = loop.edge
    if any(start in loop.body and start != edge.target for start in graph.starts):
        message = (
            f"A run can reach {edge.source!r} without passing {edge.target!r}, so `{edge}` has nothing to return to."
        )
        yield at_edge(edge, message, "Close the loop on a node that every path passes, such as the router before it.")


def _goes_on_after_done(graph: Graph, loop: Loop) -> Problems:
    edge = loop.edge
    for port in ("done", "error") if edge.target_port == "next" else ():
        if any(after.target in loop.body for after in graph.edges_from(edge.target, port)):
            message = f"`{edge}` can be reached from `{edge.target}.{port}`, when no step is left."
            yield at_edge(edge, message, f"Only what `{edge.target}.step` leads to may return to `next`.")


@functools.lru_cache(1)
def _all_forks(graph: Graph) -> dict[tuple[Edge, ...], set[str]]:
    """Each port's edges if it has several, and, once they are known to meet, the nodes up to their join."""
    ports: dict[tuple[str, str], list[Edge]] = {}
    for edge in sorted(graph.edges, key=lambda edge: edge.source):
        ports.setdefault(graph.outlet(edge), []).append(edge)
    return {tuple(edges): set() for edges in ports.values() if len(edges) > 1}


def _forks(graph: Graph, loop: Loop) -> Iterator[list[Edge]]:
    return (list(edges) for edges in _all_forks(graph) if edges[0].source in loop.body)


def _leaks(graph: Graph, loop: Loop) -> Problems:
    for edges in _forks(graph, loop):
        if any(edge.target in loop.body for edge in edges):
            for edge in edges:
                if edge.target not in loop.body:
                    message = (
                        f"`{edge}` would leave the loop around {loop.edge.target!r} on every lap, as the loop goes on."
                    )
                    yield at_edge(edge, message, "Wire it from the port that ends the loop instead.")


def _leaves_before_meeting(graph: Graph, loop: Loop) -> Problems:
    for edges in _forks(graph, loop):
        if edges[0].target in loop.body and (edge := _early_exit(graph, loop, edges)):
            verb = "returns to the head of" if edge.target == loop.edge.target else "leaves"
            message = (
                f"`{edge}` {verb} the loop around {loop.edge.target!r} while a parallel branch from "
                f"{edges[0].source!r} may still be in it."
            )
            yield at_edge(edge, message, "Let the branches meet at one join first.")


def _early_exit(graph: Graph, loop: Loop, branches: list[Edge]) -> Edge | None:
    """An edge by which one of these parallel branches can end the lap before the join where all meet."""
    met = _all_forks(graph)[tuple(branches)]
    if met and met <= loop.body and loop.edge.target not in met:
        return None

    def ends_lap(edge: Edge) -> bool:
        return edge.target == loop.edge.target or edge.target not in loop.body

    def inside(edges: list[Edge], stop: str | None = None) -> set[str]:
        def onward(name: str) -> list[str]:
            return [] if name == stop else [edge.target for edge in graph.leaving[name] if not ends_lap(edge)]

        return reach((edge.target for edge in edges if not ends_lap(edge)), onward)

    def exits(stop: str | None) -> list[Edge]:
        passed = [edge for name in inside(branches, stop) - {stop} for edge in graph.leaving[name]]
        return sorted(filter(ends_lap, [*branches, *passed]), key=lambda edge: edge.entry)

    common = set.intersection(*(inside([branch]) for branch in branches))
    joins = [name for name in graph.order if name in common and graph.nodes[name].gathers()]
    if join := next((join for join in joins if not exits(join)), None):
        met.clear()
        met |= inside(branches, join)
        return None
    return exits(joins[0] if joins else None)[0]


def _restarts_a_plan(graph: Graph, loop: Loop) -> Problems:
    """Each accepted step resets the counter of such an edge, and the edge resets the plan, so neither would run out."""
    if loop.edge.target_port == "next":
        for other in graph.loops:
            edge = other.edge
            if edge.target_port == "feedback" and edge.source in loop.body and edge.target not in loop.body:
                message = (
                    f"`{edge}` starts the plan of {loop.edge.target!r} again from inside it, and could do so for ever."
                )
                yield at_edge(edge, message, "Send it to the node that does the step, or grade after `done`.")
