"""What the repo's Python is made of, found by parsing it. None of it is run."""

import ast
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from runner.core.files import is_inside

MAX_BYTES = 1_000_000
"""Limit: A plan lists a changed file of more than {:size} without showing its diff."""
_DYNAMIC = {"importlib", "runpy", "__import__", "exec", "eval"}


@dataclass(frozen=True)
class Program:
    modules: frozenset[Path]
    """Every place that its imports look in, whether or not a file is there."""
    named: frozenset[str]
    """The last part of each string in it, since one may name a file that it reads."""
    dynamic: bool
    """Whether it may import more than it spells out."""


def parse(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def same_code(old: bytes, new: bytes) -> bool:
    """Whether only comments and formatting differ. A docstring counts, since a model reads a tool's."""
    before, after = parse(old), parse(new)
    try:
        return bool(before and after and ast.dump(before) == ast.dump(after))
    except (RecursionError, ValueError):
        return False


def program(entry: Path, root: Path) -> Program:
    """Imports are looked for beside the entry and at the root, as in a run."""
    entry = Path(os.path.normpath(entry))
    modules, named, dynamic, pending = {entry}, set(), False, [entry]
    while pending:
        file = pending.pop()
        if not is_inside(file, root) or not os.path.isfile(file):  # noqa: PTH113 - Path raises on a name too long
            continue
        modules.add(file.resolve())
        if file.stat().st_size > MAX_BYTES or not (tree := parse(file.read_bytes())):
            dynamic = True
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                named.add(node.value.rpartition("/")[2])
            dynamic = dynamic or _is_dynamic(node)
            found = set(_imported(node, file, (entry.parent, root))) - modules
            modules |= found
            pending += found
    return Program(frozenset(modules), frozenset(named), dynamic)


def _is_dynamic(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr == "path" and isinstance(node.value, ast.Name) and node.value.id == "sys"
    name = getattr(node, "id", None) or getattr(node, "module", None) or getattr(node, "name", None)
    return isinstance(name, str) and name.partition(".")[0] in _DYNAMIC


def _imported(node: ast.AST, file: Path, folders: Iterable[Path]) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
        folders = file.parents[node.level - 1 : node.level] if node.level else folders
    else:
        return
    for folder in folders:
        for parts in (name.split(".") for name in names):
            for count in range(1, len(parts) + 1):
                yield folder.joinpath(*parts[:count], "__init__.py")
                yield folder.joinpath(*parts[: count - 1], f"{parts[count - 1]}.py")
