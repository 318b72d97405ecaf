"""A schedule, a mount or a test gives a workflow the wrong inputs.

An input may be unknown, may have the wrong type, or may be required and missing.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from runner.core.errors import suggest
from runner.kinds.fields import is_template
from runner.language.file import File
from runner.language.inputs import input_problems
from runner.language.mounts import mounts_of
from runner.language.schedule import Schedule
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

_MOST_MISSPELT = 10


def check(file: File, context: Context) -> Problems:
    if isinstance(file, Schedule) and (workflow := context.workflow(file.workflow)):
        for problem in _problems(workflow, file.inputs, file.event_inputs):
            yield replace(problem, at=("inputs", *problem.at) if problem.at else ("workflow",))
    for name, mount in mounts_of(file).items() if isinstance(file, Workflow) else ():
        if child := context.workflow(mount.uses):
            given = dict.fromkeys(child.inputs.keys() & {"text"}, "{{ value }}") if mount.with_ is None else mount.with_
            later = [key for key, value in given.items() if is_template(json.dumps(value))]
            for problem in _problems(child, given, later):
                yield replace(problem, at=("nodes", name, *(("with", *problem.at) if problem.at else ("uses",))))


def _problems(workflow: Workflow, given: dict[str, Any], unchecked: Sequence[str] = ()) -> Problems:
    """A misspelt input is one mistake, and not also an omitted one."""
    omitted = workflow.inputs.keys() - given.keys()
    unknown = [name for name in given if name not in workflow.inputs][:_MOST_MISSPELT]
    hints = {suggest(name, omitted) for name in unknown}
    meant = [name for name in omitted if f"Did you mean {name!r}?" in hints]
    return input_problems(workflow, given | dict.fromkeys(meant), [*unchecked, *meant])
