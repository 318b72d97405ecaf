from runner.engine.context import Visit
from runner.language.templates import evaluate
from runner.nodes.switch.spec import Switch
from runner.records.steps import Outcome


def run(node: Switch, visit: Visit) -> Outcome:
    true = (name for name, test in node.cases.items() if evaluate(test, visit.variables(visit.value, test)))
    port = next(true, "else")
    return Outcome(port=port, value=visit.value, decisions=[port])
