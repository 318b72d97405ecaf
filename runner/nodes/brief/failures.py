"""What a brief lacks, for its foot."""

from runner.engine.context import Visit
from runner.nodes.brief.spec import Brief
from runner.records.steps import Step


def failures(node: Brief, visit: Visit) -> list[tuple[str, str]]:
    """Each failure once, after the words that lead up to it. It is worded as its warning is, for `said_in`."""
    found: dict[str, str] = {}
    for name, heading in node.sections.items():
        steps = _steps_before(name, visit)
        unread = [failure for step in steps if step.fetched for failure in step.fetched["unread"]]
        found |= {f"Could not read {failure}.": "" for failure in unread}
        for error in (step.branch_error[1] for step in steps if step.branch_error):
            if not any(failure in error for failure in unread):
                found.setdefault(error, f"Something is missing from “{heading}”.")
    return [(lead, failure) for failure, lead in found.items()]


def _steps_before(name: str, visit: Visit) -> list[Step]:
    """Those of the node and of all that lead to it, on their latest lap and inside mounts too."""
    scope, graph = visit.scope, visit.scope.workflow.graph
    wanted = graph.upstream(name) | {name}
    steps = sorted(visit.run.steps.copy().values(), key=lambda step: (step.position, step.key))
    by_node: dict[str, list[Step]] = {}
    for step in steps:
        if step.key.startswith(scope.key):
            by_node.setdefault(step.key.removeprefix(scope.key).partition("@")[0], []).append(step)
    lap = len(scope.position)
    return [
        step
        for node in scope.workflow.nodes
        if node in wanted
        for step in by_node.get(node, ())
        if step.position[lap] == by_node[node][-1].position[lap]
    ]
