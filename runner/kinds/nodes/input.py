from dataclasses import dataclass

from runner.kinds.fields import TEXT, declare
from runner.kinds.node import Node


@dataclass(frozen=True, kw_only=True)
class Input(Node):
    """Starts the run. A workflow has at most one."""

    type = "input"
    ins = ()
    variables = ("inputs", "run")
    example = "{type: input, text: 'News about {{ inputs.topic }}'}"

    text: str | None = declare(
        TEXT, "The first value. Default: the `text` input, else all inputs as an object.", "template", default=None
    )
