from runner.kinds.fields import FUNCTION, declare
from runner.kinds.tool import Tool


class PythonTool(Tool):
    """Lets the model call a function in your repo.

    The model calls the tool by its name, with the function's parameters. It is shown the tool's `description`, or else
    the function's docstring. The parameters may have any type that pydantic can validate, such as `Literal`, `date` or
    a model.

    The function runs in the same way as that of a `python` node. An exception goes to the model as the call's result.

    The arguments are checked against the signature, but a web page can steer the model that chooses them. Treat their
    values as hostile.
    """

    type = "python"
    example = "{type: python, call: 'tools.py:lookup'}"

    call: str = declare(FUNCTION, "The function, as `file.py:function`.", "function")
