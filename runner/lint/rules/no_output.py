"""There is no output."""

from runner.kinds.nodes.output import Output
from runner.lint.context import Context, Problems
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    if not any(isinstance(node, Output) for node in workflow.nodes.values()):
        hint = "Add a node `{type: output}` and wire the last step to it."
        yield Problem(("nodes",), "There is no output, so a run could never give an answer.", hint, on_key=True)
