"""A schedule, or a node's `uses`, names a workflow that does not exist."""

from runner.core.errors import suggest
from runner.language.file import File
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    known = context.repo.workflow_paths
    for at, name in file.marked["workflow"]:
        if name not in known:
            yield Problem(at, f"There is no workflow {name!r}.", suggest(name, known, "workflows"))
