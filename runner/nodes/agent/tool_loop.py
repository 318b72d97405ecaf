"""An agent's turns: the model asks for tools, and each call is made once and written down."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from runner.content.values import Value, plural, shorten
from runner.core.environment import in_this_repo
from runner.core.errors import RunError, suggest
from runner.engine.context import Paused, Visit
from runner.kinds.tool import LONGEST_RESULT, Misuse, Operation, Tool, ToolError
from runner.language.validation import check_value
from runner.models.gateway import call_model
from runner.models.replies import with_other_calls
from runner.nodes.agent.spec import Agent
from runner.nodes.agent.tool_approval import approved_arguments, word_of_edit
from runner.records.run import ToolCall
from runner.security.secrets import redact, redact_error
from runner.tracing.span import Span

_LONGEST_NAME = 64
_FAILURES_IN_A_ROW = 3

Offered = dict[str, tuple[Operation, Tool]]


@contextlib.contextmanager
def tools_of(node: Agent, visit: Visit) -> Iterator[Offered]:
    offered: Offered = {}
    with _withdrawing(node, visit), contextlib.ExitStack() as stack:
        for name in dict.fromkeys(node.tools):
            tool = visit.scope.workflow.tools[name]
            opened = visit.run.tools(name, tool, visit) if visit.run.tools else tool.offer(name, visit)
            for operation in stack.enter_context(opened):
                if operation.name in offered:
                    raise RunError("tool", f"Two tools offer {operation.name!r}.", "Rename one under `tools`.")
                if len(operation.name) > _LONGEST_NAME:
                    message = f"Providers refuse a name of over {_LONGEST_NAME} characters, such as {operation.name!r}."
                    raise RunError("tool", message, "Shorten its name under `tools`.")
                offered[operation.name] = (operation, tool)
        yield offered


@contextlib.contextmanager
def _withdrawing(node: Agent, visit: Visit) -> Iterator[None]:
    """An agent that has failed will make none of the calls that still wait."""
    try:
        yield
    except RunError:
        if any(visit.scope.workflow.tools[name].approval for name in node.tools):
            visit.run.services.approvals.withdraw(f"{visit.key}:")
        raise


def describe(offered: Offered) -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": op.description, "parameters": op.parameters}}
        for name, (op, _) in offered.items()
    ]


class Conversation:
    def __init__(self, node: Agent, visit: Visit, offered: Offered) -> None:
        self._node, self._visit, self._offered = node, visit, offered
        self._turns = 0
        self._failures: Counter[str] = Counter()
        self._failed_in: dict[str, int] = {}
        self._errors: dict[str, str] = {}
        self._garbled: set[Value] = set()

    def finish(self, messages: list[BaseMessage]) -> tuple[list[BaseMessage], AIMessage]:
        """The messages with all the turns that called tools, and the model's first reply that calls none."""
        while (reply := self._ask(messages)).tool_calls:
            with ThreadPoolExecutor() as pool:
                # Not `map`, which drops the later calls when one waits for a person.
                results = [pool.submit(in_this_repo(self._answer), *each) for each in enumerate(reply.tool_calls)]
            messages = [*messages, reply, *(result.result() for result in results)]
        return messages, reply

    def _ask(self, messages: list[BaseMessage]) -> AIMessage:
        for name, count in self._failures.items():
            if count >= _FAILURES_IN_A_ROW:
                raise RunError("tool", f"The tool {name!r} failed in {count} turns in a row. {self._errors[name]}")
        reply = call_model(self._visit, self._node, messages, tools=describe(self._offered))
        self._turns += 1
        if (reply.tool_calls or reply.invalid_tool_calls) and self._turns >= self._node.max_turns:
            message = f"It was still calling tools after {plural(self._turns, 'turn')}."
            raise RunError("exhausted", message, "See `max_turns`.")
        # Calls and results are matched by id, and some servers use the same ids in every turn.
        used = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
        ids = [call["id"] for call in reply.tool_calls]
        if all(ids) and len(set(ids) - used) == len(ids) and not reply.invalid_tool_calls:
            return reply
        # Arguments that are not JSON are left out, since a provider may refuse to be sent them back.
        garbled = [{"name": call["name"] or "unnamed", "args": {}} for call in reply.invalid_tool_calls]
        asked = [*reply.tool_calls, *garbled]
        calls = [{**call, "id": f"t{self._turns:04}c{place:03}"} for place, call in enumerate(asked)]
        self._garbled |= {call["id"] for call in calls[len(reply.tool_calls) :]}
        return with_other_calls(reply, calls)

    def _answer(self, place: int, asked: Any) -> ToolMessage:
        visit = self._visit
        journal, key = visit.run.services.journal, f"{visit.key}:{self._turns}:{asked['id']}"
        question = f"{visit.key}:{self._turns}:{place}"
        # The journal's copy lacks what a guard further on might block.
        if (call := visit.run.tool_calls.get(key) or journal.tool_call(key)) is None:
            visit.scope.check()
            visit.deadline.check()
            began = time.monotonic()
            args, result, failed = self._traced_call(asked, question)
            seconds = round(time.monotonic() - began, 3)
            call = ToolCall(visit.path, asked["name"], args, _sendable(result), failed, seconds)
            visit.store(asdict(call), lambda stored: journal.save_tool_call(key, ToolCall(**stored)))
        visit.run.tool_calls[key] = call
        waits = call.tool in self._offered and self._offered[call.tool][1].approval
        told = word_of_edit(visit, question) + call.result if waits else call.result
        return ToolMessage(told, tool_call_id=asked["id"], status="error" if call.failed else "success")

    def _traced_call(self, asked: Any, question: str) -> tuple[dict[str, Value], str, bool]:
        name = asked["name"] if asked["name"] in self._offered else "unknown"  # any other is the model's own text
        span = Span(f"execute_tool {name}", {"cronograph.node.name": self._visit.path})
        span.attributes |= {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.type": "function"}
        span.attributes |= {"gen_ai.tool.name": name, "gen_ai.tool.call.id": asked["id"]}
        with self._visit.run.trace.timed(span, under=self._visit.key, unless=(Paused,)):
            args, result, failed = self._call(asked, question)
            span.text = {"gen_ai.tool.call.arguments": args} | ({} if failed else {"gen_ai.tool.call.result": result})
            span.error = ("tool", result) if failed else None
        return args, result, failed

    def _call(self, asked: Any, question: str) -> tuple[dict[str, Value], str, bool]:
        """The arguments that were used, the result, and whether it failed."""
        name, args = asked["name"], asked["args"]
        try:
            operation, tool = self._checked(name, None if asked["id"] in self._garbled else args)
            if tool.approval:
                args = approved_arguments(self._visit, question, operation, tool, args)
            result = self._attempt(operation, tool, args)
        except ToolError as error:
            if not isinstance(error, Misuse) and self._failed_in.get(name) != self._turns:
                self._failed_in[name] = self._turns
                self._failures[name] += 1
                self._errors[name] = shorten(redact_error(str(error)), 500)
            return args, f"Error: {error}", True
        self._failures.pop(name, None)
        return args, result, False

    def _checked(self, name: str, args: dict[str, Value] | None) -> tuple[Operation, Tool]:
        if name not in self._offered:
            raise Misuse(f"There is no tool {name!r}. {suggest(name, self._offered, 'tools')}")
        operation, tool = self._offered[name]
        if args is None:
            raise Misuse("The arguments are not a JSON object.")
        if problems := check_value(operation.parameters, args, "The call"):
            raise Misuse(" ".join(problem.message for problem in problems[:3]))
        return operation, tool

    def _attempt(self, operation: Operation, tool: Tool, args: dict[str, Value]) -> str:
        deadline = self._visit.deadline.within(tool.timeout, "The tool")
        try:
            return operation.call(args, deadline)
        except RunError as error:
            self._visit.deadline.check()  # the node's own time is up, which is not the tool's error
            raise ToolError(str(error)) from error


def _sendable(result: str) -> str:
    """Providers refuse an empty result and half a surrogate pair, and PostgreSQL refuses NUL."""
    result = re.sub("[\0\ud800-\udfff]", "\ufffd", redact(result))
    if len(result) > LONGEST_RESULT:
        return f"{result[:LONGEST_RESULT]}\n[cut: {len(result) - LONGEST_RESULT:,} more characters]"
    return result if result.strip() else "(nothing)"
