"""A path is absolute, or leads out of the repo.

A path that leaves through a symbolic link counts too. So does the relative path of a `file` target that leads out of
the folder `out/`.
"""

import os
from pathlib import PurePosixPath

from runner.core.files import is_inside
from runner.language.file import File
from runner.language.paths import Reference, delivered_files, references
from runner.language.validation import Problem
from runner.lint.context import Context, Problems


def check(file: File, context: Context) -> Problems:
    for reference in references(file):
        if escapes(reference, file, context):
            message = f"{reference.written!r} leads out of the repo, where no review sees it and no daemon finds it."
            inside = is_inside(reference.path, context.repo.root)
            hint = "Write it relative to this file, without leaving the repo." if inside else "Copy it into the repo."
            yield Problem(reference.at, message, hint)
    for at, written, path in delivered_files(file):
        if not path.startswith("~") and os.path.normpath(path).split("/")[0] == "..":
            message = f"{written!r} leads out of `out/` in the state folder, where a relative path lands."
            yield Problem(at, message, "To deliver elsewhere, start the path with / or ~/.")


def escapes(reference: Reference, file: File, context: Context) -> bool:
    """A path that leaves and comes back, as an absolute one does, would miss the daemon's own checkout."""
    from_root = os.path.normpath(PurePosixPath(context.repo.relative(file.folder), reference.written))
    return from_root.split("/")[0] in ("", "..") or not is_inside(reference.path, context.repo.root)
