from runner.base.steps import Outcome
from runner.base.templates import evaluate
from runner.engine.run import Visit
from runner.kinds.nodes.switch import Switch


def run(node: Switch, visit: Visit) -> Outcome:
    true = (name for name, test in node.cases.items() if evaluate(test, visit.variables(visit.value, test)))
    port = next(true, "else")
    return Outcome(port=port, value=visit.value, decisions=[port])
