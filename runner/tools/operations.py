"""What tools share in describing and starting themselves."""

from collections.abc import Iterator
from contextlib import contextmanager

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.kinds.fields import Schema
from runner.kinds.tool import LONGEST_RESULT, Tool, ToolError

PAGE = LONGEST_RESULT - 1000
"""Limit: A tool gives a long document in pages of {} characters.

What a tool may fill and still add a note.
"""
_SHORTEST_START_SECONDS = 30
"""Limit: A tool has {:time} to start, or its `timeout` if that is longer. After that the node fails."""


@contextmanager
def starting(name: str, tool: Tool, visit: Visit) -> Iterator[Deadline]:
    """Gives the time limit for setting a tool up, and names the tool in what goes wrong."""
    try:
        yield visit.deadline.within(max(tool.timeout, _SHORTEST_START_SECONDS), "It")
    except ToolError as error:
        raise RunError("tool", f"The tool {name!r} cannot start. {error}") from error
    except RunError as error:
        visit.deadline.check()
        error.message = f"The tool {name!r} cannot start. {error.message}"
        raise


def text_parameter(description: str) -> Schema:
    return {"type": "string", "description": description}


def parameters(required: Schema | None = None, optional: Schema | None = None) -> Schema:
    schema = {"type": "object", "properties": (required or {}) | (optional or {}), "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})
