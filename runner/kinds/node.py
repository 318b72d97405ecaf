"""What all node kinds share, and all that lint, `plan`, `graph` and the engine may ask of one."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, cast

from runner.kinds.data_types import UNKNOWN, DataType, Incoming
from runner.kinds.effects import Effects
from runner.kinds.fields import POSITIVE_DURATION, TEXT, WORDS, KeyPath, Schema, Type, choice, declare, integer, list_of
from runner.kinds.limits import RETRIES, Retries
from runner.kinds.variants import Tagged

if TYPE_CHECKING:
    from runner.records.steps import Outcome

# `same` stands for whatever came in: a branch port passes the value on.
PortType = Literal["value", "items", "tasks", "feedback", "same"]
Shape = Literal["end", "step", "choice", "mount"]
Faults = Iterator[tuple[KeyPath, str, str]]
Given = Callable[[str], tuple[Any, Schema]]
"""For a template that is exactly one input: that input's value if it is known, and its schema."""


@dataclass(frozen=True)
class Port:
    """A place where an edge enters or leaves a node.

    A plugin gives its `name` and its `type`, which is `"value"`, `"items"`, or `"same"` if it passes on what came in.
    """

    name: str
    type: PortType = "value"
    optional: bool = False
    many: bool = False
    """Whether several edges may enter."""
    loop: bool = False
    """Whether an edge into it closes a loop."""
    may_return: bool = False
    """Whether an edge from it may enter `feedback`, whatever its type. Its node must bound the laps."""


class ModelCalls(NamedTuple):
    """The most calls that one visit makes to one model, not counting retries."""

    model: str | None
    """None for the workflow's."""
    at: KeyPath
    """The field that chooses the model."""
    most: int
    max_input_tokens: int
    max_tokens: int


IN = Port("in")
OUT = Port("out")
ERROR = Port("error")
FEEDBACK = Port("feedback", "feedback", optional=True, many=True, loop=True)
SKILLS = list_of(WORDS)
REASONING = choice("off", "low", "medium", "high")
ASKS = 2
"""A structured reply that is invalid is asked for once more."""


class Node(Tagged):
    """The base of a node kind.

    Set `type`, and set `ins` and `outs` if the ports are not `in` and `out`. Write `run(visit)`, which returns an
    `Outcome`, or raises `RunError` to fail the node.

    The visit has the incoming `value`, `render(text)` to fill in a template, `warn(message)`, and `deadline.remaining`
    in seconds. A visit that a crash interrupts is made again, so it must be safe to repeat.

    You may also write `captions()`, which yields lines for the node's drawing, and `faults()`, which yields a key path,
    a message and a hint for each mistake that a schema cannot find.
    """

    ins: ClassVar[tuple[Port, ...]] = (IN,)
    outs: ClassVar[tuple[Port, ...]] = (OUT,)
    named_ports: ClassVar[str] = ""
    """In words, the out ports that its fields add."""
    can_work: ClassVar[bool] = False
    """Whether it can take a fan-out's tasks."""
    variables: ClassVar[tuple[str, ...]] = ("value", "inputs", "nodes", "run")
    """What its templates may use."""
    is_output: ClassVar[bool] = False
    is_mount: ClassVar[bool] = False
    is_safeguard: ClassVar[bool] = False
    """Whether a plan calls out its removal."""
    filters_data: ClassVar[bool] = False
    """Whether it keeps data from going further, so that a route round it is a risk."""
    fixed_ports: ClassVar[tuple[str, ...]] = ()
    """Those that carry only words of the file's or its own."""
    reads_sources: ClassVar[bool] = False
    sends_requests: ClassVar[bool] = False
    """Whether its value is a server's reply, so that it is outside text and a test must stand in for it."""
    waits_for_person: ClassVar[bool] = False
    splits_value: ClassVar[bool] = False
    """For a fan-out: whether its tasks are the elements of its value, all for one worker."""
    keeps_items: ClassVar[bool] = False
    """Whether it gives no more items than it takes."""
    gives_any_type: ClassVar[bool] = False
    passes_text_on: ClassVar[bool] = True
    """Whether fetched text in its input may stand unchanged in its output. If not, its behaviour says when it does."""
    titles_message: ClassVar[bool] = False
    """Whether the heading that opens its value is the default title of a message that holds that value."""
    asks_once: ClassVar[bool] = False
    """Whether it calls its model only on the first lap of a loop that returns to it."""

    description: str = declare(
        TEXT, "What the node is for. A join uses it as a heading, and a supervisor chooses workers by it.", default=""
    )
    timeout: int | None = declare(POSITIVE_DURATION, "The longest that one try may take.", default=None)
    retries: Retries = declare(
        RETRIES,
        "How many more tries follow a passing fault: a time-out, a lost connection, or HTTP 408, 429 or 5xx.",
        default=2,
    )
    on_error: str = declare(
        choice("fail", "skip", "route"),
        "What a failure does. `skip` ends only this branch. `route` sends the error out by the port `error`.",
        default="fail",
    )

    def run(self, visit: Any) -> "Outcome":
        return cast("Outcome", self.behaviour().run(self, visit))

    def out_ports(self) -> tuple[Port, ...]:
        return self.outs

    def all_out_ports(self) -> tuple[Port, ...]:
        """Its kind's own, and the one that `on_error` adds to any kind."""
        return (*self.out_ports(), ERROR) if self.on_error == "route" else self.out_ports()

    def is_error_port(self, port: str | None) -> bool:
        return self.on_error == "route" and port == ERROR.name

    def gathers(self) -> bool:
        """Whether it waits for every edge into `in` that can still deliver."""
        return any(port.many and not port.loop for port in self.ins)

    def follows_edge_order(self) -> bool:
        """Whether the order of the edges into `in` has a meaning."""
        return self.gathers()

    @property
    def has_body(self) -> bool:
        """Whether it is a mount whose graph is written inside it, and runs for each element of its value."""
        return False

    def most_runs(self) -> int:
        """For a mount: how often one visit can run its graph."""
        return 1

    def makes_list(self) -> bool:
        """For a node that gathers: whether it gives a list of what arrived, even of one."""
        return False

    def relays(self) -> bool:
        """For a node that gathers: whether it passes a lone arrival on unchanged."""
        return False

    def delivers(self) -> bool:
        return False

    def writes(self) -> Iterator[str]:
        """What it can change outside the repo, for a plan to call out."""
        return iter(())

    def gives(self, port: str, incoming: Incoming) -> DataType:
        """The type of what leaves by a port. For a fan-out that is one task, and for an output its `out`."""
        return UNKNOWN

    def task_type(self, incoming: Incoming) -> DataType:
        """For a node that has a body: the type of what that is given."""
        return UNKNOWN

    def variable_types(self, incoming: Incoming) -> dict[str, DataType]:
        """Those of its templates' variables, apart from `inputs` and `nodes`."""
        return {} if self.gathers() else {"value": incoming.value}

    def conditions(self) -> dict[str, tuple[KeyPath, str]]:
        """If the first true expression picks its port: each port, in order, with its field and its expression."""
        return {}

    def named_arguments(self, at: KeyPath) -> tuple[str, ...] | None:
        """If the function in this field is called with the value: what else it may ask for by name."""
        return None

    def effects(self) -> Effects:
        """Its own, apart from those of its tools."""
        return Effects(changes=any(self.writes()))

    def reads_value(self) -> bool:
        """Whether it uses the incoming value other than by a template."""
        return True

    def approves(self, port: str) -> bool:
        """Whether a person has agreed to all that leaves by a port."""
        return False

    def model_calls(self) -> Iterator[ModelCalls]:
        return iter(())

    def most_items_called_for(self) -> int:
        """Zero, unless its `model_calls` are made for each item that comes in."""
        return 0

    def local_models(self) -> tuple[str, ...]:
        """The small, free models that it downloads and runs, as runner/inference/catalog.py names them."""
        return ()

    def most_laps(self) -> tuple[int, str] | None:
        """For a node that bounds a loop: the bound, and the word for one lap."""
        return None

    def most_tasks(self) -> int:
        """Zero unless it is a fan-out."""
        return 0

    def tasks_at_once(self) -> int:
        return 8

    def most_items(self, port: str, given: Given) -> float:
        """The longest list that can leave by a port, whatever comes in."""
        return math.inf

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        """The workflow's inputs that it reads other than by a template."""
        return set()

    def reads_all_fetched(self) -> bool:
        """Whether it looks at what every source and tool of the run has given so far, upstream or not."""
        return False

    def blocked_entities(self) -> dict[str, str | None]:
        """The personal data that it blocks, each with its own pattern if it has one."""
        return {}

    def shape(self) -> Shape:
        if not self.ins or not self.out_ports():
            return "end"
        return "choice" if len(self.out_ports()) > 1 else "step"

    def captions(self) -> Iterator[str]:
        """Lines for its box in a drawing."""
        return iter(())

    def faults(self) -> Faults:
        """What is wrong with the fields in a way that a schema cannot say: key path, message and hint."""
        return iter(())

    def feeder_faults(self, name: str, feeders: Sequence[str], nodes: Collection[str]) -> Faults:
        """Likewise, given its own name, the nodes that are wired into it and all of the workflow's."""
        return iter(())


class ModelNode(Node):
    """The base of a node kind that calls a model, which it does with `ask`.

    It has the fields `model`, `temperature`, `reasoning`, `max_tokens` and `max_input_tokens`. Write `max_calls()` to
    return the most calls that one visit makes. The cost ceiling counts that many, and a further call fails.
    """

    model: str | None = declare(
        WORDS, "An alias, `provider:name` or `local`. By default it is the workflow's model.", "model", default=None
    )
    temperature: float | None = declare(
        Type({"type": "number", "minimum": 0, "maximum": 2}),
        "How much replies vary. By default it is the provider's own, or 0 on `local`.",
        default=None,
    )
    reasoning: str | None = declare(
        REASONING,
        "How much the model thinks. Thinking counts towards `max_tokens`. By default the alias decides.",
        default=None,
    )
    max_tokens: int = declare(integer(1), "The most tokens in one reply.", default=2000)
    max_input_tokens: int = declare(
        integer(1), "The most tokens of input. Longer input is cut, with a warning.", default=16000
    )

    def max_calls(self) -> int:
        """The most model calls that one visit makes, not counting retries."""
        return ASKS

    def model_calls(self) -> Iterator[ModelCalls]:
        if most := self.max_calls():
            yield ModelCalls(self.model, ("model",), most, self.max_input_tokens, self.max_tokens)

    def captions(self) -> Iterator[str]:
        if self.model:
            yield f"model: {self.model}"


def highest(count: int | str | None, given: Given) -> float:
    """The most that a count can be, if a template may give it."""
    if not isinstance(count, str):
        return count or math.inf
    value, schema = given(count)
    return float(max(1, value if isinstance(value, int) else schema.get("maximum", math.inf)))
