"""The edges form a cycle that nothing would stop.

A loop must close on a `feedback` port or on a planner's `next`. The finding points at the cycle's last edge in the
file.
"""

import contextlib
import itertools
from graphlib import CycleError, TopologicalSorter

from runner.content.values import shorten
from runner.language.edges import Edge
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems, at_edge

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    with contextlib.suppress(CycleError):
        if workflow.graph.order:
            return
    forward = [edge for edge in workflow.edges if not workflow.graph.in_port(edge).loop]
    reported = set()
    while cycle := _first_cycle(forward, workflow):
        steps = set(itertools.pairwise(cycle))
        last = next(edge for edge in reversed(forward) if (edge.source, edge.target) in steps)
        # Cycles that one edge closes are one mistake, whichever of their edges comes last in the file.
        forward = [edge for edge in forward if (edge.source, edge.target) != (cycle[-2], cycle[-1])]
        if last not in reported:
            reported.add(last)
            hint = (
                "A loop must close on a `feedback` port, from a grader, an approval or a switch with `max_attempts`, "
                "or on a planner's `next`."
            )
            yield at_edge(last, f"Nothing would stop the cycle {shorten(' -> '.join(cycle), 200)}.", hint)


def _first_cycle(edges: list[Edge], workflow: Workflow) -> list[str]:
    """The first cycle that a walk from the starts runs into, from the node where it enters back to that node."""
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(workflow.graph.starts, ()))
    for edge in edges:
        sorter.add(edge.target, edge.source)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
