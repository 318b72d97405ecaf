from runner.content.values import as_text, shorten
from runner.engine.context import Visit
from runner.engine.feedback import attempt_number, send_back
from runner.language.templates import evaluate
from runner.models.prompts import as_data
from runner.nodes.switch.spec import Switch
from runner.records.steps import Outcome

_LONGEST_VALUE = 2000


def run(node: Switch, visit: Visit) -> Outcome:
    attempt = attempt_number(visit)
    more = {"attempt": attempt} if node.max_attempts else {}
    true = (name for name, test in node.cases.items() if evaluate(test, visit.variables(visit.value, test) | more))
    port = next(true, "else")
    if not node.max_attempts or not visit.loops_back(port):
        return Outcome(port=port, value=visit.value, decisions=[port])
    if attempt < node.max_attempts:
        return send_back(visit, port, _reason(node, port) + _tested(visit, port))
    verdict = {"node": visit.path, "verdict": "exhausted", "feedback": _reason(node, port)}
    return Outcome(port="exhausted", value=visit.value, decisions=["exhausted"], verdict=verdict)


def _reason(node: Switch, port: str) -> str:
    if port != "else":
        return f"It was sent back as {port!r}, because `{node.cases[port]}` is true. Change it so that this is false."
    tests = "; ".join(f"{name}: `{test}`" for name, test in node.cases.items())
    return f"It was sent back because none of these tests is true. {tests}."


def _tested(visit: Visit, port: str) -> str:
    """A node in between, such as a judge, may have said why. The writer has not seen that."""
    heads = {edge.target for edge in visit.scope.workflow.graph.edges_from(visit.name, port)}
    if visit.arrivals[0].edge.source in heads:
        return " `value` is your last reply."
    return f" `value` was:\n{as_data(shorten(as_text(visit.value), _LONGEST_VALUE))}"
