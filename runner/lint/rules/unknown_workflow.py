"""`uses` or a schedule names a workflow that is not there."""

from runner.base.errors import suggest
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.validation import Problem


def check(file: File, context: Context) -> Problems:
    known = context.repo.workflow_paths
    for at, name in file.marked["workflow"]:
        if name not in known:
            yield Problem(at, f"There is no workflow {name!r}.", suggest(name, known, "workflows"))
