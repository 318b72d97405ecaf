"""Which files of the repo a workflow is made of, beside its own."""

import os
import re
from pathlib import Path

from runner.spec.paths import references
from runner.spec.workflow import Workflow


def depends_on(workflow: Workflow, path: Path) -> bool:
    """Whether a change to this file or folder, or its removal, can change what the workflow does."""
    for reference in references(workflow):
        if reference.role == "folder" and reference.at[0] != "tools":
            continue  # a git source reads history, not files
        for used in {Path(os.path.normpath(reference.path)), Path(os.path.realpath(reference.path))}:
            if used.is_relative_to(path):
                return True
            if reference.role == "folder" and path.is_relative_to(used):
                return True
            if reference.role == "function" and path.suffix == ".py" and path.is_relative_to(used.parent):
                return True  # it may be imported
        if reference.role == "glob" and _matches(os.path.normpath(workflow.folder / reference.written), path):
            return True
    return False


def _matches(glob: str, path: Path) -> bool:
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|\*|\?|\[[^\]/]+\])", glob)
    pattern = "".join(wildcards.get(part, "[^/]") if place % 2 else re.escape(part) for place, part in enumerate(parts))
    return bool(re.fullmatch(pattern, str(path)))
