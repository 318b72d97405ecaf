"""What each tool type does: a module of the type's name, with the context manager `offer(name, tool, visit)`."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from runner.base.deadline import Deadline
from runner.base.errors import RunError
from runner.base.values import Value
from runner.engine.run import Visit
from runner.kinds.fields import Schema
from runner.kinds.tool import Tool

LONGEST_RESULT = 20_000
"""In characters. The loop cuts a longer one."""
PAGE = LONGEST_RESULT - 1000
"""What a tool may fill and still add a note."""
_SHORTEST_START_SECONDS = 30


@dataclass(frozen=True)
class Operation:
    """One thing that a model can call. A tool offers one under its own name, or several as `NAME_verb`."""

    name: str
    description: str
    parameters: Schema
    call: Callable[[dict[str, Value], Deadline], str]
    """Given arguments that fit `parameters`. It must give up by the deadline."""


class ToolError(Exception):
    """Goes to the model as the call's result."""


class Misuse(ToolError):
    """The tool works, and the model can do better: a wrong argument, a bad query."""


def offer(name: str, tool: Tool, visit: Visit) -> AbstractContextManager[list[Operation]]:
    """Raises RunError if the tool cannot be set up at all."""
    module = importlib.import_module(f"{__name__}.{tool.type}")
    operations: AbstractContextManager[list[Operation]] = module.offer(name, tool, visit)
    return operations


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
