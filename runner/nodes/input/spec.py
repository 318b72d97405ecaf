from collections.abc import Mapping

from runner.kinds.fields import TEXT, Schema, declare
from runner.kinds.node import Node


class Input(Node):
    """Starts the run. A workflow has at most one."""

    type = "input"
    ins = ()
    variables = ("inputs", "run")
    passes_text_on = False
    example = "{type: input, text: 'News about {{ inputs.topic }}'}"

    text: str | None = declare(
        TEXT, "The first value. Default: the `text` input, else all inputs as an object.", "template", default=None
    )

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        return set() if self.text is not None else declared.keys() & {"text"} or set(declared)
