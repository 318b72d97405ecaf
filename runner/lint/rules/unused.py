"""A tool or an input is never used, or a file is where it is never read."""

from runner.language.file import File
from runner.language.template_names import templates_of
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

STAGE = "warning"


def check(file: File, context: Context) -> Problems:
    if not isinstance(file, Workflow):
        return
    listed = {tool for _, tool in file.marked["tool"]}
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
    return used.union(*(node.inputs_read(workflow.inputs) for node in workflow.nodes.values()))
