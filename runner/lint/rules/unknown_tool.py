"""An agent lists a tool that is not defined."""

from runner.base.errors import suggest
from runner.kinds.nodes.agent import Agent
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(file: File, context: Context) -> Problems:
    if not isinstance(file, Workflow):
        return
    for name, node in file.nodes.items():
        for place, tool in enumerate(node.tools if isinstance(node, Agent) else ()):
            if tool not in file.tools:
                hint = suggest(tool, file.tools, "tools") if file.tools else "Define it under `tools` at the top."
                yield Problem(("nodes", name, "tools", place), f"There is no tool {tool!r}.", hint)
