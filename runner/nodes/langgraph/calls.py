"""Holds a hand-written graph's model calls to its node's limits, so that the node's ceiling is true."""

import hashlib
import json
from collections import Counter
from typing import Any

from langchain_core.messages import AIMessage

from runner.core.deadline import Deadline
from runner.core.errors import Refused, RunError
from runner.engine.context import Visit
from runner.language import prices
from runner.models import metering, rate, streaming, tokens
from runner.models.function_calls import ChildCall, FunctionCalls
from runner.models.replies import billing_warnings, blocks_of, stop_of
from runner.nodes.langgraph.spec import LangGraph

_ROUNDING_USD = 1e-12


class GraphCalls(FunctionCalls):
    holds_to_limits = True

    def __init__(self, node: LangGraph, visit: Visit, deadline: Deadline) -> None:
        super().__init__(visit, deadline, visit.run.script)
        self._node, self._name = node, node.model or visit.scope.workflow.model
        self._alike: Counter[str] = Counter()

    def known_models(self) -> list[str | None]:
        return [self._name, *super().known_models()]

    def not_a_chat_model(self, name: str) -> None:
        message = f"{self._node.graph} called {name}, which is not a chat model and so cannot be held to a budget."
        raise RunError("model", message, "Use a chat model, such as ChatOpenAI.")

    def admit(self, call: ChildCall) -> None:
        node, model = self._node, call.model
        if self._alike.total() >= node.max_calls:
            message = f"{node.graph} began model call {node.max_calls + 1}, and `max_calls` is {node.max_calls}."
            raise RunError("exhausted", message, "Raise `max_calls`, or end the graph sooner.")
        if model.provider != "fake":
            metering.require_allowed(self.visit, model)
        self._require_within_ceiling(call)
        if call.asked["asked_tokens"] > node.max_tokens:
            self.visit.warn(
                f"The graph asked for up to {call.asked['asked_tokens']:,} tokens, "
                f"and was held to `max_tokens`, which is {node.max_tokens:,}."
            )
        bound = tokens.at_most(call.messages, call.asked["tools"], call.asked["schema"])
        call.usd = prices.highest_cost(model, bound, node.max_tokens) if self.visit.scope.limits else 0.0
        call.max_tokens, call.shown = node.max_tokens, streaming.tokens_of(self.visit)
        # By what is asked, since parallel steps ask in no fixed order.
        digest = _digest(call)
        call.key = f"{self.visit.key}:{digest}-{self._alike[digest]}"
        self._alike[digest] += 1

    def _require_within_ceiling(self, call: ChildCall) -> None:
        node, model, asked = self._node, call.model, call.asked
        try:
            named = self.visit.run.repo.settings.model(self._name)
        except Refused as error:
            raise RunError("model", error.message, error.hint) from error
        most, cost = (prices.highest_cost(one, node.max_input_tokens, node.max_tokens) for one in (named, model))
        if most is not None and cost is None:
            message = f"{node.graph} called {model}, which has no known price, so its ceiling cannot be kept."
            raise RunError("model", message, "Give it a `price` under `models` in cronograph.yaml.")
        if most is not None and cost is not None and cost > most + _ROUNDING_USD:
            message = f"{node.graph} called {model}, which costs more than the node's model, {named}."
            raise RunError("model", message, f"Set the node's `model` to the dearest that it calls, such as {model}.")
        if tokens.fit(call.messages, asked["tools"], asked["schema"], node.max_input_tokens) is not call.messages:
            message = f"{node.graph} gave {model} more input than {node.max_input_tokens:,} tokens."
            raise RunError("model", message, "Raise `max_input_tokens`.")
        if not (model.free or asked["can_be_limited"]):
            self.visit.warn(f"The client of {model} has no setting for a reply's length, so `max_tokens` is not sent.")
        blocks = (block for message in call.messages if message.type != "ai" for block in blocks_of(message))
        if not model.free and any(block.get("type") != "text" for block in blocks):
            self.visit.warn("The graph sent more than text, which `max_input_tokens` and budgets cannot count ahead.")

    def stored_reply(self, call: ChildCall) -> dict[str, Any] | None:
        # A fake is free, and may count its calls.
        stored = None if call.model.provider == "fake" else self.visit.run.services.meter.reply(call.key)
        return dict(stored["data"]) if stored else None

    def make(self, call: ChildCall, scripted: AIMessage | Exception | None) -> AIMessage:
        node, visit, send = self._node, self.visit, super().make
        if call.model.rates and not scripted:
            expected = tokens.estimate("".join(message.text for message in call.messages)) + node.max_tokens
            reply = rate.within(visit, call.model.rates, expected, lambda: send(call, None))
        else:
            reply = send(call, scripted)
        if not (scripted or call.model.free):
            for warning in billing_warnings(reply, call.model, node.max_input_tokens, node.max_tokens):
                visit.warn(warning)
        if stop_of(reply) == "cut":
            visit.warn(f"A reply to the graph was cut off. `max_tokens` allows {node.max_tokens:,} tokens.")
        return reply

    def check(self, ended_by: int | None) -> None:
        super().check(ended_by)
        if ended_by in self.failures:  # so that `retries` applies, as to any other call
            raise self.failures[ended_by]


def _digest(call: ChildCall) -> str:
    """Without the ids of messages, which are new in each try."""
    said = [(one.type, one.content, one.name, getattr(one, "tool_calls", None)) for one in call.messages]
    asked = json.dumps([str(call.model), said, call.asked["tools"], call.asked["schema"]], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()[:24]
