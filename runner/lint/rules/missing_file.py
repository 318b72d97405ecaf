"""A file names a path, or a Python function, that does not exist.

The rule is also broken if a `file` target names a folder. A path that comes from a template or from `${NAME}` is
checked when the workflow runs.
"""

import ast
import functools
import os
import re
import warnings
from pathlib import Path

from runner.core.errors import suggest
from runner.language.file import File
from runner.language.paths import Reference, delivered_files, references
from runner.language.validation import Problem
from runner.lint.context import Context, Problems
from runner.lint.rules.path_escape import escapes


def check(file: File, context: Context) -> Problems:
    for reference in references(file):
        if not escapes(reference, file, context) and (fault := _fault(reference, context)):  # else `path-escape` tells
            yield Problem(reference.at, *fault)
    for at, written, path in delivered_files(file):
        if path.rpartition("/")[2] in ("", "."):
            yield Problem(at, f"{written!r} is a folder, not a file.", "Add a name, such as {{ run.date }}.md.")


def _fault(reference: Reference, context: Context) -> tuple[str, str] | None:
    path, shown = reference.path, context.repo.relative(reference.path)
    folder = reference.role in ("folder", "glob")
    try:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
            return f"There is no {shown}.", _hint(reference)
        if not (path.is_dir() if folder else path.is_file()):
            wanted = "a folder" if folder else "a file"
            return f"{shown} is not {wanted}.", f"Name {wanted}."
        if reference.function and (fault := _function_fault(path, reference.function)):
            return f"{shown} {fault[0]}.", fault[1]
    except OSError as error:
        return f"{shown} cannot be read: {error.strerror}.", ""
    return None


def _hint(reference: Reference) -> str:
    if "\\" in reference.written:
        return "Separate folders with /, on Windows too."
    folder = reference.path.parent
    near = suggest(reference.path.name, os.listdir(folder) if os.path.isdir(folder) else [])  # noqa: PTH112, PTH208
    return near if near.startswith("Did") else "Paths are relative to the file that names them."


def _function_fault(path: Path, function: str) -> tuple[str, str] | None:
    try:
        names = _defined(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = "Save it as UTF-8." if re.search("null bytes|can't decode", str(error)) else ""
        return f"is not valid Python: {error}".replace("<unknown>, ", ""), hint
    if function in names or "*" in names:
        return None
    return f"has no function {function!r}", suggest(function, names, "functions")


@functools.lru_cache(64)
def _defined(source: bytes) -> set[str]:
    """The file is parsed, never run."""
    with warnings.catch_warnings(action="ignore"):
        pending: list[ast.AST] = list(ast.parse(source).body)
    names = set()
    while pending:
        match pending.pop():
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name)
            case other:
                pending += ast.iter_child_nodes(other)
    return names
