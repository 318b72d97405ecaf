from runner.engine.context import Visit
from runner.engine.outside_text import template_quotes
from runner.language.templates import render
from runner.nodes.input.spec import Input
from runner.records.steps import Outcome


def run(node: Input, visit: Visit) -> Outcome:
    inputs, quoting = visit.scope.inputs, visit.scope.quoting
    if visit.scope.workflow.is_body:
        task, quotes = visit.scope.task, visit.scope.task_quotes
        if node.text is None:
            return Outcome(value=task, quotes=quotes)
        quotes = quotes or template_quotes(visit, node.text)
        return Outcome(value=render(node.text, visit.variables(task, node.text)), quotes=quotes)
    if node.text is None:
        return Outcome(
            value=inputs.get("text", inputs), quotes="text" in quoting if "text" in inputs else bool(quoting)
        )
    return Outcome(value=render(node.text, visit.variables("", node.text)), quotes=template_quotes(visit, node.text))
