from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from runner.base.errors import RunError
from runner.base.steps import Outcome
from runner.base.templates import render_text
from runner.engine.models.gateway import call_model
from runner.engine.prompts import FETCHED, for_model, system_message
from runner.engine.run import Visit
from runner.kinds.nodes.agent import Agent


def run(node: Agent, visit: Visit) -> Outcome:
    variables = visit.variables(visit.value, f"{node.instructions}{node.prompt}")
    prompt = for_model(visit.value) if node.prompt is None else render_text(node.prompt, variables, for_model)
    system = system_message(
        visit,
        role=render_text(node.instructions, variables, for_model),
        context=FETCHED if visit.name in visit.scope.workflow.graph.after_fetch else "",
        skills=node.skills,
    )
    messages: list[BaseMessage] = [SystemMessage(system)] if system else []
    # Some providers refuse an empty message, and a scheduled agent often has only its instructions.
    reply = call_model(visit, node, [*messages, HumanMessage(prompt.strip() or "Begin.")]).text.strip()
    if not reply:
        raise RunError("model", "The model's reply was empty.")
    return Outcome(value=reply)
