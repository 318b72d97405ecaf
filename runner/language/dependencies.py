"""Which files of the repo a workflow is made of, beside its own."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from runner.language.file import File
from runner.language.paths import references


class Changes:
    """Many paths, to be held against many workflows."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = set(paths)
        self._folders = {folder for path in self._paths for folder in path.parents}
        self._any_python = any(path.suffix == ".py" for path in self._paths)

    def reach(self, file: File) -> bool:
        """Whether a change to one of the paths, or its removal, can change what a workflow or a schedule does."""
        for reference in references(file):
            if reference.role == "folder" and reference.at[0] != "tools":
                continue  # a git source reads history, not files
            if reference.role == "function" and self._any_python:
                return True  # it may be imported, from beside the function or from the root
            for used in {Path(os.path.normpath(reference.path)), Path(os.path.realpath(reference.path))}:
                if not self._paths.isdisjoint((used, *used.parents)):
                    return True
                if reference.role == "folder" and used in self._folders:
                    return True
                if reference.role == "glob" and used in self._folders:
                    below = os.path.relpath(file.folder / reference.written, reference.path)
                    pattern = re.compile(f"{re.escape(str(used))}/{_pattern(below)}")
                    if any(pattern.fullmatch(str(path)) for path in self._paths):
                        return True
        return False


def _pattern(glob: str) -> str:
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|\*|\?|\[[^\]/]+\])", glob)
    return "".join(wildcards.get(part, "[^/]") if place % 2 else re.escape(part) for place, part in enumerate(parts))
