"""A workflow mounts itself, directly or through other workflows."""

from runner.language.mounts import mounts_of
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems

APPLIES_TO = Workflow


def check(workflow: Workflow, context: Context) -> Problems:
    for name, mount in mounts_of(workflow).items():
        if context.mounting.leads_back(workflow.name, mount.uses):
            through = "itself" if mount.uses == workflow.name else f"{mount.uses!r}, which leads back to it"
            message = f"{workflow.name!r} mounts {through}, so a run would never end."
            yield Problem(("nodes", name, "uses"), message, "To repeat work, use a grader's loop or a planner.")
