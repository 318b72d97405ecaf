"""What all node kinds share: ports, and the common fields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from runner.kinds.fields import POSITIVE_DURATION, TEXT, WORDS, KeyPath, Tagged, Type, choice, declare, integer, list_of
from runner.kinds.limits import RETRIES, Retries

# `same` stands for whatever came in: a branch port passes the value on.
PortType = Literal["value", "items", "tasks", "feedback", "same"]
Faults = Iterator[tuple[KeyPath, str, str]]


@dataclass(frozen=True)
class Port:
    name: str
    type: PortType = "value"
    optional: bool = False
    many: bool = False
    """Whether several edges may enter."""
    loop: bool = False
    """Whether an edge into it closes a loop."""


IN = Port("in")
OUT = Port("out")
FEEDBACK = Port("feedback", "feedback", optional=True, many=True, loop=True)
SKILLS = list_of(WORDS)
ASKS = 2
"""A structured reply that is invalid is asked for once more."""


class Node(Tagged):
    ins: ClassVar[tuple[Port, ...]] = (IN,)
    outs: ClassVar[tuple[Port, ...]] = (OUT,)
    named_ports: ClassVar[str] = ""
    """In words, the out ports that its fields add."""
    can_work: ClassVar[bool] = False
    """Whether it can take a fan-out's tasks."""
    variables: ClassVar[tuple[str, ...]] = ("value", "inputs", "nodes", "run")
    """What its templates may use."""

    description: str = declare(TEXT, "What the node is for. It heads the node's section in a join.", default="")
    timeout: int | None = declare(POSITIVE_DURATION, "The longest that one try may take.", default=None)
    retries: Retries = declare(
        RETRIES, "Further tries after a time-out, a lost connection, 408, 429 or 5xx.", default=2
    )
    on_error: str = declare(choice("fail", "skip"), "`skip` ends the branch with a warning.", default="fail")

    def out_ports(self) -> tuple[Port, ...]:
        return self.outs

    def faults(self) -> Faults:
        """What is wrong with the fields in a way that a schema cannot say: key path, message and hint."""
        return iter(())


class ModelNode(Node):
    model: str | None = declare(WORDS, "An alias, `provider:name` or `local`.", "model", default=None)
    temperature: float | None = declare(
        Type({"type": "number", "minimum": 0, "maximum": 2}), "Default: the provider's, or 0 on `local`.", default=None
    )
    max_tokens: int = declare(integer(1), "The longest reply.", default=2000)
    max_input_tokens: int = declare(integer(1), "Longer input is cut, with a warning.", default=16000)

    def max_calls(self) -> int:
        """The most model calls that one visit makes, not counting retries."""
        return ASKS
