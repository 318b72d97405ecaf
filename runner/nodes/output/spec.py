from collections.abc import Iterator

from runner.kinds.fields import FLAG, TEXT, declare
from runner.kinds.node import Node


class Output(Node):
    """Ends a path. The run's answer is the first declared output that was reached."""

    type = "output"
    outs = ()
    passes_text_on = False
    is_output = True
    example = "{type: output, text: 'Good morning. {{ value }}'}"

    text: str | None = declare(TEXT, "Default: the incoming value.", "template", default=None)
    deliver: bool = declare(FLAG, "`false` records this output but never sends it.", default=True)

    def delivers(self) -> bool:
        return self.deliver

    def captions(self) -> Iterator[str]:
        if not self.deliver:
            yield "not delivered"
