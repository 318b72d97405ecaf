from concurrent.futures import ThreadPoolExecutor

from runner.content.values import Value, as_text
from runner.core.environment import in_this_repo
from runner.core.errors import Refused, RunError
from runner.engine.context import Scope, Visit
from runner.engine.execution import run_scope
from runner.engine.outside_text import is_reached, template_quotes, value_quotes
from runner.language.inputs import complete_inputs
from runner.language.mounts import mounted
from runner.language.templates import render
from runner.language.workflow import Workflow
from runner.nodes.workflow.spec import Mount
from runner.records.steps import Outcome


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
        quoting=_quoting_inputs(node, visit, child),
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


def _quoting_inputs(node: Mount, visit: Visit, child: Workflow) -> frozenset[str]:
    if node.with_ is None:
        return frozenset(["text"] if "text" in child.inputs and value_quotes(visit) else [])
    return frozenset(name for name, template in node.with_.items() if template_quotes(visit, template))
