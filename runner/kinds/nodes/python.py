from runner.kinds.fields import FUNCTION, declare
from runner.kinds.node import Node


class Python(Node):
    """Calls a function in the repo with the value, in a process of its own.

    It is also given `inputs` or `nodes` if it has parameters of those names, and returns anything JSON can hold.
    """

    type = "python"
    can_work = True
    example = "{type: python, call: 'tidy.py:tidy'}"

    call: str = declare(FUNCTION, "`file.py:function`.", "function")
