"""LangChain's agent loop, with its model calls sent through the gateway and its tool calls written down."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelResponse
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import StructuredTool

from runner.base.errors import RunError, suggest
from runner.base.records import ToolCall
from runner.base.secrets import redact
from runner.base.values import Value
from runner.engine.models.gateway import call_model
from runner.engine.run import Visit
from runner.engine.tools import Misuse, Operation, ToolError, offer
from runner.kinds.nodes.agent import Agent
from runner.kinds.tool import Tool
from runner.spec.validation import check_value

_LONGEST_RESULT = 20_000
_FAILURES_IN_A_ROW = 3

Offered = dict[str, tuple[Operation, Tool]]


@contextlib.contextmanager
def tools_of(node: Agent, visit: Visit) -> Iterator[Offered]:
    offered: Offered = {}
    with contextlib.ExitStack() as stack:
        for name in dict.fromkeys(node.tools):
            tool = visit.scope.workflow.tools[name]
            for operation in stack.enter_context((visit.run.tools or offer)(name, tool, visit)):
                if operation.name in offered:
                    raise RunError("tool", f"Two tools offer {operation.name!r}.", "Rename one under `tools`.")
                offered[operation.name] = (operation, tool)
        yield offered


def describe(offered: Offered) -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": op.description, "parameters": op.parameters}}
        for name, (op, _) in offered.items()
    ]


def converse(node: Agent, visit: Visit, offered: Offered, messages: list[BaseMessage]) -> list[BaseMessage]:
    """The messages, with all that follows up to the model's first reply that calls no tool."""
    # The middleware makes every call itself, so the loop's own model and tools only hold their places.
    tools = [
        StructuredTool(name=name, description=op.description, args_schema=op.parameters)
        for name, (op, _) in offered.items()
    ]
    loop = create_agent(GenericFakeChatModel(messages=iter(())), tools, middleware=[_Metered(node, visit, offered)])
    state: Any = {"messages": messages}
    result = loop.invoke(state, {"recursion_limit": 2 * node.max_turns + 2})
    return list(result["messages"])


class _Metered(AgentMiddleware):
    def __init__(self, node: Agent, visit: Visit, offered: Offered) -> None:
        self._node, self._visit, self._offered = node, visit, offered
        self._turns = 0
        self._failures: Counter[str] = Counter()
        self._failed_in: dict[str, int] = {}
        self._last_error = ""

    def wrap_model_call(self, request: Any, handler: Any) -> ModelResponse:
        for name, count in self._failures.items():
            if count >= _FAILURES_IN_A_ROW:
                raise RunError("tool", f"The tool {name!r} failed in {count} turns in a row. {self._last_error}")
        reply = call_model(self._visit, self._node, request.messages, tools=describe(self._offered))
        self._turns += 1
        if reply.invalid_tool_calls:
            raise RunError("model", "The model called a tool with arguments that are not JSON.")
        if reply.tool_calls and self._turns >= self._node.max_turns:
            raise RunError("exhausted", f"It was still calling tools after {self._turns} turns.", "See `max_turns`.")
        # LangChain matches replies and results by id, and some servers use the same ids in every turn.
        used = {message.tool_call_id for message in request.messages if isinstance(message, ToolMessage)}
        ids = [call["id"] for call in reply.tool_calls]
        if all(ids) and len(set(ids) - used) == len(ids):
            return ModelResponse([reply.model_copy(update={"id": None})])
        calls = [{**call, "id": f"t{self._turns:04}c{place:03}"} for place, call in enumerate(reply.tool_calls)]
        return ModelResponse([AIMessage(reply.text, tool_calls=calls)])

    def wrap_tool_call(self, request: Any, handler: Any) -> ToolMessage:
        visit, asked = self._visit, request.tool_call
        journal, key = visit.run.services.journal, f"{visit.key}:{self._turns}:{asked['id']}"
        if (call := journal.tool_call(key)) is None:
            visit.scope.check()
            began = time.monotonic()
            result, failed = self._call(asked["name"], asked["args"])
            call = ToolCall(
                visit.path, asked["name"], asked["args"], result, failed, round(time.monotonic() - began, 3)
            )
            visit.store(asdict(call), lambda stored: journal.save_tool_call(key, ToolCall(**stored)))
        visit.run.tool_calls[key] = call
        return ToolMessage(call.result, tool_call_id=asked["id"], status="error" if call.failed else "success")

    def _call(self, name: str, args: dict[str, Value]) -> tuple[str, bool]:
        try:
            result = self._attempt(name, args)
        except ToolError as error:
            if not isinstance(error, Misuse) and self._failed_in.get(name) != self._turns:
                self._failed_in[name] = self._turns
                self._failures[name] += 1
                self._last_error = str(error)
            return redact(f"Error: {error}"), True
        self._failures.pop(name, None)
        result = redact(result)
        if len(result) > _LONGEST_RESULT:
            result = f"{result[:_LONGEST_RESULT]}\n[cut: {len(result) - _LONGEST_RESULT:,} more characters]"
        return result or "(nothing)", False

    def _attempt(self, name: str, args: dict[str, Value]) -> str:
        if name not in self._offered:
            raise Misuse(f"There is no tool {name!r}. {suggest(name, self._offered, 'tools')}")
        operation, tool = self._offered[name]
        if problems := check_value(operation.parameters, args, "The call"):
            raise Misuse(" ".join(problem.message for problem in problems[:3]))
        deadline = self._visit.deadline.within(tool.timeout, "The tool")
        try:
            return operation.call(args, deadline)
        except RunError as error:
            self._visit.deadline.check()  # the node's own time is up, which is not the tool's error
            raise ToolError(str(error)) from error
