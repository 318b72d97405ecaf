"""The workflow has no `output` node."""

from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    if not any(node.is_output for node in workflow.nodes.values()):
        hint = "Add a node `{type: output}` and wire the last step to it."
        yield Problem(("nodes",), "There is no output, so a run could never give an answer.", hint, on_key=True)
