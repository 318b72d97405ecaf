from runner.kinds.fields import FUNCTION, declare
from runner.kinds.tool import Tool


class PythonTool(Tool):
    """A function in the repo, called by its name under `tools`. The model sees its docstring and signature."""

    type = "python"
    example = "{type: python, call: 'tools.py:lookup'}"

    call: str = declare(FUNCTION, "`file.py:function`.", "function")
