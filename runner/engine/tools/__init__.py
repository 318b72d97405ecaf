"""What each tool type does: a module of the type's name, with the context manager `offer(name, tool, visit)`."""

import importlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from runner.base.deadline import Deadline
from runner.base.values import Value
from runner.engine.run import Visit
from runner.kinds.fields import Schema
from runner.kinds.tool import Tool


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
