from runner.content.values import Value, as_text
from runner.core.errors import Refused, RunError
from runner.engine.context import Scope, Visit
from runner.engine.inner_scopes import answer_of, inherited
from runner.engine.outside_text import template_quotes, value_quotes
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
        workflow=child,
        inputs=_inputs(node, visit, child),
        deadline=visit.deadline.within(child.timeout, f"The workflow {child.name!r}"),
        limits=parent.limits + child.budget.limits("workflow", child.name, zone, key),
        key=key,
        above=(*parent.above, parent.workflow.name),
        position=visit.position,
        **inherited(visit),
        quoting=_quoting_inputs(node, visit, child),
    )
    if not (first := answer_of(visit, scope)):
        return Outcome(port=None)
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
