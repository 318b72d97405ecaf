from runner.base.steps import Outcome
from runner.base.templates import render
from runner.engine.run import Visit
from runner.kinds.nodes.output import Output


def run(node: Output, visit: Visit) -> Outcome:
    if node.text is None:
        return Outcome(value=visit.value)
    return Outcome(value=render(node.text, visit.variables(visit.value, node.text)))
