"""The tool types. Each one's behaviour is the module of the same name in `runner/engine/tools/`."""

from runner.kinds.tool import Tool
from runner.kinds.tools.python import PythonTool

_ALL: tuple[type[Tool], ...] = (PythonTool,)
TOOLS = {tool.type: tool for tool in _ALL}
