"""No node starts the run.

A run starts at an `input` node, and at each `fetch` that has no edge into it.
"""

from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "wiring"


def check(workflow: Workflow, context: Context) -> Problems:
    if not workflow.graph.starts:
        hint = "Add a node `{type: input}`, or a fetch with nothing wired into it."
        yield Problem(("nodes",), "No node starts the run.", hint, on_key=True)
