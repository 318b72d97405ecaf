"""The tool types. Each one's behaviour is the module of the same name in `runner/engine/tools/`."""

from runner.kinds.tool import Tool
from runner.kinds.tools.knowledge import Knowledge
from runner.kinds.tools.mcp import Mcp
from runner.kinds.tools.python import PythonTool
from runner.kinds.tools.sql import Sql
from runner.kinds.tools.web_fetch import WebFetch
from runner.kinds.tools.web_search import WebSearch
from runner.kinds.tools.workflows import Workflows
from runner.kinds.tools.youtube_transcript import YoutubeTranscript

_ALL: tuple[type[Tool], ...] = (Knowledge, Sql, WebSearch, WebFetch, YoutubeTranscript, Workflows, PythonTool, Mcp)
TOOLS = {tool.type: tool for tool in _ALL}
