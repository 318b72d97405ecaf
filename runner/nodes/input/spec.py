from collections.abc import Mapping

from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import TEXT, Schema, declare
from runner.kinds.node import Node


class Input(Node):
    """Starts the run with the workflow's inputs.

    A workflow has at most one. It needs none if it starts with a `fetch`.
    """

    type = "input"
    ins = ()
    variables = ("inputs", "run")
    passes_text_on = False
    example = "{type: input, text: 'News about {{ inputs.topic }}'}"

    text: str | None = declare(
        TEXT,
        "The value to start with. By default it is the input called `text`, or else a mapping of all the inputs.",
        "template",
        default=None,
    )

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        return set() if self.text is not None else declared.keys() & {"text"} or set(declared)

    def gives(self, port: str, incoming: Incoming) -> DataType:
        if self.text is not None:
            return incoming.rendered(self.text)
        return incoming.task or incoming.inputs.fields.get("text", incoming.inputs)
