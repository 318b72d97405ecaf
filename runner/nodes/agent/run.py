from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from runner.content.recall_blocks import without_blocks
from runner.content.values import Value, as_text
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.models.gateway import call_model, model_of
from runner.models.prompts import for_model, render_for_model, revision, system_message, user_message, without_echo
from runner.models.structured import ask_for, contract
from runner.nodes.agent.spec import Agent
from runner.records.steps import Outcome, Remembrance

_TURNS_KEPT = 20
"""Limit: An agent with `history` sees its latest {} turns."""


def run(node: Agent, visit: Visit) -> Outcome:
    prompt = for_model(visit, visit.value) if node.prompt is None else render_for_model(visit, node.prompt)
    role = render_for_model(visit, node.instructions)
    shape = "" if node.output_schema is None else contract(node.output_schema)
    thread = _thread(visit, prompt) if node.history else None
    messages = [
        *system_message(visit, role=role, skills=node.skills, contract=shape),
        *(_earlier_turns(visit, thread) if thread else ()),
        user_message(prompt),
        *([user_message(role)] if role.strip() and _needs_reminding(node, visit, prompt) else ()),
        *revision(visit, as_text(visit.previous.value) if visit.previous and visit.previous.shown else None),
    ]
    value = _answer_with_tools(node, visit, messages) if node.tools else _answer(node, visit, messages)
    if thread:
        thread["reply"] = as_text(value)
    return Outcome(value=value, note="", asked=prompt if visit.is_in_a_loop else None, remember=thread)


def _needs_reminding(node: Agent, visit: Visit, prompt: str) -> bool:
    """When fetched text is the last thing that it reads, a small model copies that, or the warning about it."""
    return prompt.endswith("</data>") and visit.run.script is None and model_of(visit, node).kind.needs_reminding


def _answer(
    node: Agent, visit: Visit, messages: list[BaseMessage], reply: AIMessage | None = None, **more: Any
) -> Value:
    if node.output_schema is not None:
        return ask_for(visit, node, messages, node.output_schema, first=reply, **more)
    reply = reply or call_model(visit, node, messages)
    if reply.tool_calls:
        raise RunError("model", f"The model called {reply.tool_calls[0]['name']!r}, and this agent has no tools.")
    if not (text := without_echo(reply.text).strip()):
        raise RunError("model", "The model's reply was empty.")
    return text


def _answer_with_tools(node: Agent, visit: Visit, messages: list[BaseMessage]) -> Value:
    from runner.nodes.agent.tool_loop import Conversation, describe, tools_of

    with tools_of(node, visit) as offered:
        conversation, reply = Conversation(node, visit, offered).finish(messages)
    return _answer(node, visit, conversation, reply, tools=describe(offered))


def _thread(visit: Visit, prompt: str) -> Remembrance | None:
    """History is a memory of the node's own, scoped by thread."""
    if not (thread := visit.run.thread):
        return None
    workflow = (*visit.scope.above, visit.scope.workflow.name)[0]
    asked = without_blocks(prompt)
    return Remembrance(
        workflow=workflow, segment=visit.path, scope=thread, history=True, retention=_TURNS_KEPT, text=asked
    )


def _earlier_turns(visit: Visit, thread: Remembrance) -> list[BaseMessage]:
    entries = visit.run.services.memory.recall(thread, visit.key)
    # Format 1 stored each turn with what had been recalled for it.
    turns = [(user_message(without_blocks(entry.text)), AIMessage(entry.reply or "")) for entry in entries]
    return [message for turn in turns for message in turn]
