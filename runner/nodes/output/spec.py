from collections.abc import Iterator

from runner.kinds.data_types import DataType, Incoming
from runner.kinds.fields import FLAG, TEXT, declare
from runner.kinds.node import Node


class Output(Node):
    """Ends a branch and gives a result of the run.

    If a run reaches several outputs, its answer is the one that is written first in the file.
    """

    type = "output"
    outs = ()
    passes_text_on = False
    is_output = True
    example = "{type: output, text: 'Good morning. {{ value }}'}"

    text: str | None = declare(TEXT, "The result. By default it is the incoming value.", "template", default=None)
    deliver: bool = declare(FLAG, "With `false`, this output is recorded but never sent.", default=True)

    def delivers(self) -> bool:
        return self.deliver

    def captions(self) -> Iterator[str]:
        if not self.deliver:
            yield "not delivered"

    def gives(self, port: str, incoming: Incoming) -> DataType:
        return incoming.value if self.text is None else incoming.rendered(self.text)

    def reads_value(self) -> bool:
        return self.text is None
