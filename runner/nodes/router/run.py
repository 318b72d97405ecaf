from runner.engine.context import Visit
from runner.models.prompts import for_model, render_for_model, system_message, user_message
from runner.models.structured import InvalidReply, ask_for
from runner.nodes.router.spec import Router
from runner.records.steps import Outcome


def run(node: Router, visit: Visit) -> Outcome:
    repeated = visit.previous.port if visit.note and visit.previous and visit.previous.shown else None
    branch = repeated or _choose(node, visit)
    return Outcome(port=branch, value=visit.value, decisions=[branch])


def _choose(node: Router, visit: Visit) -> str:
    system = system_message(
        visit,
        role=f"Pick the one branch that fits the message best. {render_for_model(visit, node.instructions)}",
        context="Branches:\n" + "\n".join(f"- {name}: {description}" for name, description in node.branches.items()),
        skills=node.skills,
        contract='Reply with JSON only: {"branch": "<name>"}',
    )
    schema = {"type": "object", "properties": {"branch": {"enum": list(node.branches)}}, "required": ["branch"]}
    messages = [*system, user_message(for_model(visit, visit.value))]
    try:
        return str(ask_for(visit, node, messages, schema)["branch"])
    except InvalidReply as error:
        if node.fallback is None:
            raise
        visit.warn(f"{error} It took the fallback, {node.fallback!r}.")
        return node.fallback
