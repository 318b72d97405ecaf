"""`uses` or a schedule names a workflow that is not there."""

from runner.core.errors import suggest
from runner.language.file import File
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    known = context.repo.workflow_paths
    for at, name in file.marked["workflow"]:
        if name not in known:
            yield Problem(at, f"There is no workflow {name!r}.", suggest(name, known, "workflows"))
