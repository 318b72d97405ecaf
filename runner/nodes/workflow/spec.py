from collections.abc import Iterator
from typing import Any

from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import ANY, WORDS, Type, declare, mapping_of
from runner.kinds.node import Faults, Node, Shape

_ANY_FIELD = Type({}, ordered=True)  # it may be a switch's cases or a brief's sections


class Mount(Node):
    """Runs another workflow as one step. Its nodes appear in the record as `mount/node`."""

    type = "workflow"
    can_work = True
    passes_text_on = False
    is_mount = True
    example = "{type: workflow, uses: chained-summarizer, overrides: {summarise: {max_tokens: 200}}}"

    uses: str = declare(WORDS, "The workflow's name.", "workflow")
    with_: dict[str, Any] | None = declare(
        mapping_of(ANY), "Its inputs. Default: the value as `text`.", "template", default=None
    )
    overrides: dict[str, dict[str, Any]] = declare(
        mapping_of(mapping_of(_ANY_FIELD)), "Node to fields. Each replaces a whole field in a copy.", default={}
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
