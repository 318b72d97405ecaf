"""A path leaves the repo, directly or by a link."""

from runner.base.files import is_inside
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.paths import references
from runner.spec.validation import Problem


def check(file: File, context: Context) -> Problems:
    for reference in references(file):
        if not is_inside(reference.path, context.repo.root):
            message = f"{reference.written!r} leads out of the repo, where no review sees it and no daemon finds it."
            yield Problem(reference.at, message, "Copy it into the repo.")
