from collections.abc import Iterator, Mapping

from runner.kinds.fields import FUNCTION, KeyPath, Schema, declare
from runner.kinds.node import Node


class Python(Node):
    """Calls a function in your repo with the value, and gives what it returns.

    A parameter called `inputs` gets the workflow's inputs. One called `nodes` gets each earlier node's output, or an
    empty string for a node that did not run. The function may be `async`, and must return something that JSON can hold.
    An exception fails the node. So does a result that holds a set, bytes, NaN or a key that is not text.

    Each call has a new process, which runs on Cronograph's own Python with no sandbox. It starts in the folder of its
    file, and can import from that folder and from the repo's root. What it prints is discarded. The process and its
    children are ended when the call returns, times out or is cancelled.

    Imports search the standard library, then the file's folder, then the repo's root, and then installed packages.

    Calls that the function makes to a LangChain chat model are recorded, and count towards budgets once they are made.
    They are never refused and are not in the cost ceiling, so use a `langgraph` node if they must be limited. They are
    real in tests too, unless the test has replies for this node.
    """

    type = "python"
    can_work = True
    gives_any_type = True
    example = "{type: python, call: 'tidy.py:tidy'}"

    call: str = declare(FUNCTION, "The function, as `file.py:function`.", "function")

    def inputs_read(self, declared: Mapping[str, Schema]) -> set[str]:
        return set(declared)

    def captions(self) -> Iterator[str]:
        yield f"call: {self.call}"

    def named_arguments(self, at: KeyPath) -> tuple[str, ...]:
        return ("inputs", "nodes")
