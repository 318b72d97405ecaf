"""A schedule or a mount gives an unknown or ill-typed input, or omits a required one."""

import json
from dataclasses import replace

from runner.kinds.fields import is_template
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.inputs import input_problems
from runner.spec.mounts import mounts_of
from runner.spec.schedule import Schedule
from runner.spec.workflow import Workflow


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Schedule) and (workflow := context.workflow(file.workflow)):
        for problem in input_problems(workflow, file.inputs):
            yield replace(problem, at=("inputs", *problem.at) if problem.at else ("workflow",))
    for name, mount in mounts_of(file).items() if isinstance(file, Workflow) else ():
        if child := context.workflow(mount.uses):
            given = dict.fromkeys(child.inputs.keys() & {"text"}, "{{ value }}") if mount.with_ is None else mount.with_
            later = [key for key, value in given.items() if is_template(json.dumps(value))]
            for problem in input_problems(child, given, unchecked=later):
                yield replace(problem, at=("nodes", name, *(("with", *problem.at) if problem.at else ("uses",))))
