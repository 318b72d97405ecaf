"""All that a plugin may import from Cronograph.

A plugin imports only these names. Every other module may change between releases.
"""

from collections.abc import Mapping
from typing import Any

from runner.content.items import make_item
from runner.content.values import as_text
from runner.core.errors import RunError
from runner.kinds.fields import DURATION, FLAG, TEXT, choice, declare, integer, list_of, mapping_of
from runner.kinds.node import ModelNode, Node, Port
from runner.kinds.provider import Provider
from runner.kinds.source import Source
from runner.kinds.target import Message, Target, Undelivered
from runner.kinds.tool import Operation, Tool, ToolError
from runner.language.validation import Problem
from runner.records.reading import Reading
from runner.records.steps import Outcome
from runner.security.secrets import expand

__all__ = [  # noqa: RUF022 - by purpose
    "declare", "TEXT", "FLAG", "DURATION", "integer", "choice", "list_of", "mapping_of", "expand",
    "Node", "ModelNode", "Port", "Outcome", "RunError", "as_text", "ask",
    "Source", "Reading", "download", "make_item",
    "Tool", "Operation", "ToolError",
    "Target", "Message", "Undelivered",
    "Provider", "Problem",
]  # fmt: skip


def ask(node: ModelNode, visit: Any, instructions: str) -> str:
    """Sends the visit's value to the node's model, and gives the reply's text.

    The call is recorded, counts towards budgets, and fails if it is one more than the node's `max_calls()`.
    """
    from runner.models.gateway import call_model
    from runner.models.prompts import for_model, system_message, user_message

    if visit.calls >= node.max_calls():
        raise RunError("internal", f"The kind {node.type!r} asked for more calls than its `max_calls` states.")
    messages = [*system_message(visit, role=instructions), user_message(for_model(visit, visit.value))]
    return call_model(visit, node, messages).text


def download(address: str, context: Any, headers: Mapping[str, str] | None = None) -> str:
    """Gives the text at a URL, or at a path in the repo. It keeps to `policy.hosts` and to the limits on sources."""
    from runner.sources.places import load

    return load(address, headers or {}, context).text
