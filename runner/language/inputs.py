"""Checks what a command, a schedule or a mount gives a workflow."""

from collections.abc import Collection, Iterator, Mapping

from runner.content.values import Value
from runner.core.errors import Refused, suggest
from runner.language.validation import Problem, check_value
from runner.language.workflow import Workflow


def input_problems(
    workflow: Workflow, given: Mapping[str, Value], unchecked: Collection[str] = ()
) -> Iterator[Problem]:
    """Each problem is at the input's name, or at no path if the input is missing."""
    for name, value in given.items():
        if name not in workflow.inputs:
            hint = suggest(name, workflow.inputs, "inputs")
            yield Problem((name,), f"The workflow {workflow.name!r} has no input {name!r}.", hint, on_key=True)
        elif name not in unchecked:
            for problem in check_value(workflow.inputs[name], value, "It")[:1]:
                message = f"The input {name!r} of {workflow.name!r} is wrong. {problem.message}"
                yield Problem((name,), message, problem.hint)
    for name, schema in workflow.inputs.items():
        if name not in given and "default" not in schema:
            yield Problem((), f"The workflow {workflow.name!r} needs the input {name!r}.", "It has no default.")


def complete_inputs(workflow: Workflow, given: Mapping[str, Value]) -> dict[str, Value]:
    """With the defaults filled in. Raises Refused."""
    if problem := next(input_problems(workflow, given), None):
        raise Refused(problem.message, problem.hint)
    return {name: given[name] if name in given else schema["default"] for name, schema in workflow.inputs.items()}
