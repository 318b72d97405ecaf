from runner.engine.context import Visit
from runner.engine.outside_text import template_quotes, value_quotes
from runner.language.templates import render
from runner.nodes.output.spec import Output
from runner.records.steps import Outcome


def run(node: Output, visit: Visit) -> Outcome:
    if node.text is None:
        return Outcome(value=visit.value, quotes=value_quotes(visit))
    value = render(node.text, visit.variables(visit.value, node.text))
    return Outcome(value=value, quotes=template_quotes(visit, node.text))
