from concurrent.futures import ThreadPoolExecutor

from runner.base.environment import in_this_repo
from runner.base.errors import Refused, RunError
from runner.base.steps import Outcome
from runner.base.templates import render
from runner.base.values import Value, as_text
from runner.engine.execution import run_scope
from runner.engine.outside_text import is_reached, quoting_inputs
from runner.engine.run import Scope, Visit
from runner.kinds.nodes.workflow import Mount
from runner.spec.inputs import complete_inputs
from runner.spec.mounts import mounted
from runner.spec.workflow import Workflow


def run(node: Mount, visit: Visit) -> Outcome:
    parent, key = visit.scope, f"{visit.key}/"
    child = mounted(visit.run.repo, parent.workflow, visit.name)
    zone = visit.run.repo.settings.zone
    scope = Scope(
        run=visit.run,
        workflow=child,
        inputs=_inputs(node, visit, child),
        deadline=visit.deadline.within(child.timeout, f"The workflow {child.name!r}"),
        limits=parent.limits + child.budget.limits("workflow", child.name, zone, key),
        key=key,
        path=f"{visit.path}/",
        above=(*parent.above, parent.workflow.name),
        position=visit.position,
        parent=parent,
        note=visit.note,
        verdict=visit.verdict,
        guards_after=visit.guards,
        reached=is_reached(visit),
        quoting=quoting_inputs(node, visit, child),
    )
    try:
        with ThreadPoolExecutor(1) as thread:  # a stack of its own, so that mounts nest to any depth
            outputs = thread.submit(in_this_repo(run_scope), scope).result()
    except RunError as error:
        # The child's nodes have had their retries. Only this node's own time-out is worth another try.
        error.transient = error.transient and not visit.deadline.remaining
        visit.run.services.approvals.withdraw(key)
        raise
    if not outputs:
        return Outcome(port=None)
    first = scope.latest[next(iter(outputs))]
    return Outcome(value=first.value, note="", verdict=first.verdict or {}, quotes=first.quotes)


def _inputs(node: Mount, visit: Visit, child: Workflow) -> dict[str, Value]:
    if node.with_ is not None:
        given = render(node.with_, visit.variables(visit.value, str(node.with_)))
    else:
        given = {"text": visit.value} if "text" in child.inputs else {}
    for name, value in given.items():
        if child.inputs[name].get("type") == "string":
            given[name] = as_text(value)
    try:
        return complete_inputs(child, given)
    except Refused as error:
        raise RunError("input", error.message, error.hint) from error
