"""An agent, a test or an eval names a tool that the workflow does not define."""

from runner.core.errors import suggest
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

APPLIES_TO = Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    for at, tool in workflow.marked["tool"]:
        if tool not in workflow.tools:
            hint = suggest(tool, workflow.tools, "tools") if workflow.tools else "Define it under `tools` at the top."
            yield Problem(at, f"There is no tool {tool!r}.", hint)
