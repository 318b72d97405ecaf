from collections.abc import Iterator, Mapping

from runner.kinds.fields import FUNCTION, KeyPath, Schema, declare
from runner.kinds.node import Node


class Python(Node):
    """Calls a function in the repo with the value, in a process of its own.

    It is also given `inputs` or `nodes` if it has parameters of those names, and returns anything JSON can hold.
    """

    type = "python"
    can_work = True
    gives_any_type = True
    example = "{type: python, call: 'tidy.py:tidy'}"

    call: str = declare(FUNCTION, "`file.py:function`.", "function")

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        return set(declared)

    def captions(self) -> Iterator[str]:
        yield f"call: {self.call}"

    def named_arguments(self, at: KeyPath) -> tuple[str, ...]:
        return ("inputs", "nodes")
