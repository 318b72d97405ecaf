"""Workflows mount each other."""

from runner.language.file import File
from runner.language.mounts import mounts_of
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    for name, mount in mounts_of(file).items() if isinstance(file, Workflow) else ():
        if context.mounting.leads_back(file.name, mount.uses):
            through = "itself" if mount.uses == file.name else f"{mount.uses!r}, which leads back to it"
            message = f"{file.name!r} mounts {through}, so a run would never end."
            yield Problem(("nodes", name, "uses"), message, "To repeat work, use a grader's loop or a planner.")
