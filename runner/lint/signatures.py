"""Reads a function's signature from its file, which is never run."""

import ast
import functools
import warnings
from collections.abc import Collection
from pathlib import Path


def unfilled(path: Path, function: str, by_name: Collection[str]) -> list[str]:
    """The parameters that get nothing, when one gets the value and these go by name. None if that is in doubt."""
    try:
        arguments = _signatures(path.read_bytes()).get(function) if path.is_file() else None
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):  # `missing-file` reports it
        return []
    if not arguments:
        return []
    positional = [*arguments.posonlyargs, *arguments.args]
    needed = [(one.arg, place < len(positional) - len(arguments.defaults)) for place, one in enumerate(positional)]
    needed += [(arguments.vararg.arg, False)] if arguments.vararg else []
    needed += [(one.arg, not default) for one, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]
    others = [(name, is_needed) for name, is_needed in needed if name not in by_name]
    return [name for name, is_needed in others[1:] if is_needed]


@functools.lru_cache(64)
def _signatures(source: bytes) -> dict[str, ast.arguments]:
    """Of the functions that are surely as their `def` says: with no decorator, and no other meaning for the name."""
    with warnings.catch_warnings(action="ignore"):
        body = ast.parse(source).body
    found: dict[str, ast.arguments] = {}
    for statement in body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            found.pop(statement.name, None)
            found |= {} if statement.decorator_list else {statement.name: statement.args}
            continue
        for part in ast.walk(statement) if found else ():
            match part:
                case ast.alias(name="*"):
                    found.clear()
                case ast.alias(name=name, asname=alias):
                    found.pop(alias or name, None)
                case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    found.pop(name, None)
    return found
