"""A schedule or a mount gives an unknown or ill-typed input, or omits a required one."""

from dataclasses import replace

from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.inputs import input_problems
from runner.spec.schedule import Schedule


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Schedule) and (workflow := context.workflow(file.workflow)):
        for problem in input_problems(workflow, file.inputs):
            yield replace(problem, at=("inputs", *problem.at) if problem.at else ("workflow",))
