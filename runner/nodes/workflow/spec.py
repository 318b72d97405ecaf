from collections.abc import Iterator
from typing import Any

from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import ANY, WORDS, Type, declare, mapping_of
from runner.kinds.node import Faults, Node, Shape

_ANY_FIELD = Type({}, ordered=True)  # it may be a switch's cases or a brief's sections


class Mount(Node):
    """Runs another workflow as one step, and gives that workflow's answer.

    The answer may come from an output with `deliver: false`. The inner workflow's budget and time-out apply as well as
    the outer one's. Its nodes have names such as `mount/node` in records and tests.

    To pass items in, declare the inner workflow's input as `{type: array}`. To get items back, end it with an output
    that has no `text`.
    """

    type = "workflow"
    can_work = True
    passes_text_on = False
    is_mount = True
    example = "{type: workflow, uses: chained-summarizer, overrides: {summarise: {max_tokens: 200}}}"

    uses: str = declare(WORDS, "The name of the workflow to run.", "workflow")
    with_: dict[str, Any] | None = declare(
        mapping_of(ANY),
        "The inner workflow's inputs. By default the incoming value becomes its input `text`.",
        "template",
        default=None,
    )
    overrides: dict[str, dict[str, Any]] = declare(
        mapping_of(mapping_of(_ANY_FIELD)),
        "Fields to replace in the inner workflow's nodes, for this use only. Each replaces a whole field, and a "
        "path is relative to the file that it is written in.",
        default={},
    )

    def shape(self) -> Shape:
        return "mount"

    def captions(self) -> Iterator[str]:
        yield f"uses {self.uses}"
        if self.overrides:
            yield f"overrides {', '.join(self.overrides)}"

    def faults(self) -> Faults:
        for name, fields in self.overrides.items():
            for key in ("type", "uses"):
                if key in fields:
                    yield ("overrides", name, key), f"An override cannot replace `{key}`.", "Write another workflow."

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.inner

    def reads_value(self) -> bool:
        return self.with_ is None
