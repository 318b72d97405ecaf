from runner.base.steps import Outcome
from runner.base.templates import render
from runner.engine.run import Visit
from runner.kinds.nodes.input import Input


def run(node: Input, visit: Visit) -> Outcome:
    inputs = visit.scope.inputs
    if node.text is None:
        return Outcome(value=inputs.get("text", inputs))
    return Outcome(value=render(node.text, visit.variables("", node.text)))
