from runner.kinds.fields import TEXT, declare
from runner.kinds.node import Node


class Input(Node):
    """Starts the run. A workflow has at most one."""

    type = "input"
    ins = ()
    variables = ("inputs", "run")
    example = "{type: input, text: 'News about {{ inputs.topic }}'}"

    text: str | None = declare(
        TEXT, "The first value. Default: the `text` input, else all inputs as an object.", "template", default=None
    )
