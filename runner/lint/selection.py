"""Given some paths, finds the workflows and schedules that they are, or that depend on them."""

from collections.abc import Sequence
from pathlib import Path

from runner.lint.linter import Linter
from runner.spec.dependencies import depends_on


def select(linter: Linter, paths: Sequence[Path]) -> tuple[set[str], set[str]]:
    """The paths are absolute, and may name files that were deleted."""
    repo = linter.repo
    if any(
        repo.root.is_relative_to(path) or (path.parent == repo.root and path.stem == "cronograph") for path in paths
    ):
        return set(repo.workflow_paths), set(repo.schedule_paths)
    declared = {name: workflow for name in repo.workflow_paths if (workflow := linter.declared(name))}
    touched = _named(repo.root / "workflows", paths, set(repo.workflow_paths))
    touched |= {name for name, workflow in declared.items() if any(depends_on(workflow, path) for path in paths)}
    while (
        more := {n for n, w in declared.items() if any(used in touched for _, used in w.marked["workflow"])} - touched
    ):
        touched |= more
    schedules = _named(repo.root / "schedules", paths, set(repo.schedule_paths))
    schedules |= {name for name in repo.schedule_paths if (one := linter.schedule(name)) and one.workflow in touched}
    return touched & repo.workflow_paths.keys(), schedules & repo.schedule_paths.keys()


def _named(folder: Path, paths: Sequence[Path], every: set[str]) -> set[str]:
    """By the layout alone, so that a deleted or unreadable file has a name too."""
    if folder in paths:
        return set(every)
    firsts = {path.relative_to(folder).parts[0] for path in paths if path.is_relative_to(folder)}
    stems = {Path(first).stem for first in firsts}
    return firsts | stems | {stem.removesuffix(".tests").removesuffix(".eval") for stem in stems}
