"""A path, or the function in it, is absent."""

import ast
import os
from pathlib import Path

from runner.base.errors import suggest
from runner.base.files import is_inside
from runner.lint.context import Context, Problems
from runner.spec.file import File
from runner.spec.paths import references
from runner.spec.validation import Problem


def check(file: File, context: Context) -> Problems:
    for reference in references(file):
        path, shown = reference.path, context.repo.relative(reference.path)
        if not is_inside(path, context.repo.root):
            continue  # `path-escape` reports it
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
            siblings = os.listdir(path.parent) if os.path.isdir(path.parent) else []  # noqa: PTH112, PTH208
            near = suggest(path.name, siblings)
            hint = near if near.startswith("Did") else "Paths are relative to the file that names them."
            yield Problem(reference.at, f"There is no {shown}.", hint)
        elif path.is_dir() != (reference.role in ("folder", "glob")):
            wanted = "a file" if path.is_dir() else "a folder"
            yield Problem(reference.at, f"{shown} is not {wanted}.", f"Name {wanted}.")
        elif reference.function and (fault := _function_fault(path, reference.function)):
            yield Problem(reference.at, f"{shown} {fault[0]}.", fault[1])


def _function_fault(path: Path, function: str) -> tuple[str, str] | None:
    """The file is parsed, never run."""
    try:
        pending: list[ast.AST] = list(ast.parse(path.read_bytes()).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"is not valid Python: {error}".replace("<unknown>, ", ""), ""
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
    if function in names or "*" in names:
        return None
    return f"has no function {function!r}", suggest(function, names, "functions")
