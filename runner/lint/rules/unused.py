"""A tool or an input is never used, or a file is never read.

A file is never read if it is in the wrong folder or has the wrong ending, such as `.yaml.txt`.
"""

from runner.language.template_names import templates_of
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    listed = {tool for graph in workflow.with_bodies() for _, tool in graph.marked["tool"]}
    for name in workflow.tools.keys() - listed:
        hint = "List it in an agent's `tools`, or remove it."
        yield Problem(("tools", name), f"No agent may use the tool {name!r}.", hint, on_key=True)
    used = _inputs_used(workflow) if "inputs" in workflow.data else {None}
    for name in () if None in used else workflow.inputs.keys() - used:
        hint = f"Use it in a template as `inputs.{name}`, or remove it."
        yield Problem(("inputs", name), f"Nothing reads the input {name!r}.", hint, on_key=True)


def _inputs_used(workflow: Workflow) -> set[str | None]:
    """None among them stands for all."""
    used: set[str | None] = set().union(*map(_inputs_used, workflow.bodies.values()))
    for _, uses in templates_of(workflow):
        used |= {None} if uses.error else {member for name, member in uses.names if name == "inputs"}
    return used.union(*map(workflow.inputs_read_by, workflow.nodes))
