"""Replies that must be JSON of a given shape. We validate them ourselves, and ask once more."""

import json
import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from runner.content.json_text import read_json
from runner.content.values import Value
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.kinds.fields import Schema
from runner.kinds.node import ASKS, ModelNode
from runner.language.validation import check_value
from runner.models.gateway import call_model
from runner.models.replies import stop_of

_FENCED = re.compile(r"```(?:json)?\s*\n(.*?)\n\s*```", re.DOTALL)
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
SOME_TEXT = {"type": "string", "minLength": 1}
"""To ask for, where `WORDS` is accepted: llama.cpp makes a grammar of the schema, and refuses that one's pattern."""


class InvalidReply(RunError):
    pass


def contract(schema: Schema) -> str:
    return f"Reply with JSON only, and nothing around it. It must fit this JSON Schema:\n{json.dumps(schema)}"


def ask_for(
    visit: Visit,
    node: ModelNode,
    messages: list[BaseMessage],
    schema: Schema,
    *,
    accept: Schema | None = None,
    first: AIMessage | None = None,
    tools: Sequence[dict[str, Any]] = (),
) -> Value:
    """`accept` is a looser schema to check against. `first` is a reply that was already given to these messages."""
    if first and stop_of(first) == "cut":
        raise RunError("model", "The reply was cut off.", "Raise `max_tokens`.")
    for _ in range(ASKS):
        reply, first = first or call_model(visit, node, messages, schema=schema, tools=tools), None
        try:
            return _read(reply.text, accept or schema)
        except ValueError as fault:
            reason = str(fault)
        again = HumanMessage(f"That reply cannot be used. {reason} Reply again, with only the JSON.")
        messages = [*messages, AIMessage(reply.text.strip() or "(nothing)"), again]
    raise InvalidReply("model", f"The model twice gave a reply that cannot be used. {reason}")


def _read(text: str, schema: Schema) -> Value:
    """The whole reply, or its one code block. JSON that is only quoted in prose may not be the model's own."""
    text = _THINKING.sub("", text).strip()
    blocks = _FENCED.findall(text) if not text.startswith(("{", "[", '"')) else []
    try:
        value = read_json(blocks[0] if len(blocks) == 1 else text)
    except json.JSONDecodeError:
        raise ValueError("It is not JSON.") from None
    except ValueError as fault:
        raise ValueError(f"It is not plain JSON: {fault}.") from None
    if problems := check_value(schema, value, "The reply"):
        raise ValueError(" ".join(problem.message for problem in problems[:3]))
    return value
