"""An agent lists a tool that is not defined."""

from runner.core.errors import suggest
from runner.language.file import File
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    if not isinstance(file, Workflow):
        return
    for at, tool in file.marked["tool"]:
        if tool not in file.tools:
            hint = suggest(tool, file.tools, "tools") if file.tools else "Define it under `tools` at the top."
            yield Problem(at, f"There is no tool {tool!r}.", hint)
