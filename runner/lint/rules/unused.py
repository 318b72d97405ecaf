"""A tool or an input is never used, or a file is where it is never read."""

from runner.kinds.nodes.agent import Agent
from runner.kinds.nodes.input import Input
from runner.kinds.nodes.python import Python
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.template_names import templates_of
from runner.spec.validation import Problem
from runner.spec.workflow import Workflow


def check(file: File, context: Context) -> Problems:
    if not isinstance(file, Workflow):
        return
    listed = {tool for node in file.nodes.values() if isinstance(node, Agent) for tool in node.tools}
    for name in file.tools.keys() - listed:
        yield Problem(
            ("tools", name),
            f"No agent may use the tool {name!r}.",
            "List it in an agent's `tools`, or remove it.",
            True,
        )
    used = _inputs_used(file) if "inputs" in file.data else {None}
    for name in () if None in used else file.inputs.keys() - used:
        hint = f"Use it in a template as `inputs.{name}`, or remove it."
        yield Problem(("inputs", name), f"Nothing reads the input {name!r}.", hint, on_key=True)


def _inputs_used(workflow: Workflow) -> set[str | None]:
    """None among them stands for all."""
    used: set[str | None] = set()
    for _, uses in templates_of(workflow):
        used |= {None} if uses.error else {member for name, member in uses.names if name == "inputs"}
    for node in workflow.nodes.values():
        if isinstance(node, Python):
            used.add(None)
        elif isinstance(node, Input) and node.text is None:
            used.add("text" if "text" in workflow.inputs else None)
    return used
