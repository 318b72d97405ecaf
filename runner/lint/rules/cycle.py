"""A cycle does not close on a loop port."""

import itertools
from graphlib import CycleError, TopologicalSorter

from runner.base.values import shorten
from runner.lint.context import Context, Problems, at_edge
from runner.spec.workflow import Workflow

_MOST_REPORTED = 20


def check(workflow: Workflow, context: Context) -> Problems:
    forward = [edge for edge in workflow.edges if not workflow.graph.in_port(edge).loop]
    for _ in range(_MOST_REPORTED):
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for edge in forward:
            sorter.add(edge.target, edge.source)
        try:
            sorter.prepare()
        except CycleError as error:
            ring = error.args[1]
        else:
            return
        steps = set(itertools.pairwise(ring))
        last = next(edge for edge in reversed(forward) if (edge.source, edge.target) in steps)
        forward.remove(last)
        hint = "A loop must close on a `feedback` port, from a grader or an approval, or on a planner's `next`."
        yield at_edge(last, f"Nothing would stop the cycle {shorten(' -> '.join(ring), 200)}.", hint)
