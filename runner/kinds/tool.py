"""What all tool types share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

from runner.kinds.effects import Effects
from runner.kinds.fields import FLAG, POSITIVE_DURATION, TEXT, Schema, declare
from runner.kinds.variants import Tagged

if TYPE_CHECKING:
    from runner.core.deadline import Deadline

LONGEST_RESULT = 20_000
"""Limit: A tool's result is cut at {} characters."""


class Operation(NamedTuple):
    """One thing that a model can call.

    A tool offers one under its own name, or several as `NAME_verb`. `parameters` is a JSON Schema.
    `call(arguments, deadline)` returns text, or raises `ToolError`.
    """

    name: str
    description: str
    parameters: Schema
    call: Callable[[dict[str, Any], "Deadline"], str]
    """It is called with arguments that fit `parameters` and a deadline, and gives text. It must stop by the deadline.
    """


class ToolError(Exception):
    """An error of a tool's call, which the model reads as the call's result."""


class Misuse(ToolError):
    """The tool works, and the model can do better: a wrong argument, a bad query."""


class Tool(Tagged):
    """The base of a type of tool.

    Set `type`. Set `outside = True` if the tool reaches beyond the repo, so that tests must stand in for it. Write
    `offer(name, visit)` as a context manager that gives a list of `Operation`.
    """

    description: str = declare(TEXT, "Tells the model what the tool is for.", default="")
    timeout: int = declare(
        POSITIVE_DURATION,
        "The longest that one call may take. The model is told of a call that takes longer.",
        default="30s",
    )

    approval: bool = declare(
        FLAG,
        "Whether a person must approve each call. They may edit its arguments. An approved call is never made "
        "twice, even after a crash.",
        default=False,
    )
    expires: int = declare(
        POSITIVE_DURATION, "With `approval`, the run fails if nobody answers within this time.", default="7d"
    )

    reads_every_workflow: ClassVar[bool] = False
    runs_sql: ClassVar[bool] = False

    def offer(self, name: str, visit: Any) -> AbstractContextManager[list[Operation]]:
        """Open for one visit to an agent. Raises RunError if the tool cannot be set up at all."""
        return cast(AbstractContextManager[list[Operation]], self.behaviour().offer(name, self, visit))

    @property
    def outside(self) -> bool:
        """Whether it reaches beyond the repo, so that a workflow's tests must stand in for it."""
        return False

    def effects(self) -> Effects:
        return Effects()
