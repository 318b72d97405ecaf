"""Given some paths, finds the workflows and schedules that they are, or that depend on them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from runner.language.dependencies import Changes
from runner.language.graph import reach
from runner.language.mounts import mounts_of, overridden_mounts
from runner.language.schedule import Schedule
from runner.language.workflow import Workflow
from runner.lint.linter import Linter


def select(linter: Linter, paths: Sequence[Path]) -> tuple[set[str], set[str]]:
    """The paths are absolute, and may name files that were deleted."""
    repo = linter.repo
    if any(
        repo.root.is_relative_to(path) or (path.parent == repo.root and path.stem == "cronograph") for path in paths
    ):
        return set(repo.workflow_paths), set(repo.schedule_paths)
    changes, users = Changes(paths), defaultdict(list)
    touched = _named(repo.root / "workflows", paths, set(repo.workflow_paths))
    for name in repo.workflow_paths:
        for used in linter.mounting.used_by(name):
            users[used].append(name)
        if name not in touched and (workflow := linter.declared(name)) and _reached(linter, workflow, changes):
            touched.add(name)
    touched = reach(touched, users.__getitem__)
    stems = _named(repo.root / "schedules", paths, set(repo.schedule_files))
    schedules = {name for stem in stems for name in repo.members(stem)}
    for each in map(linter.under, [None, *(repo.environments if linter.settings else ())]):
        known = filter(None, map(each.schedule, repo.schedule_paths))
        schedules |= {
            one.name for one in known if one.workflow in touched or changes.reach(one) or _follows(one, stems)
        }
    # A webhook decides whether its workflow's inputs can be trusted.
    changed = filter(None, map(linter.schedule, (name for stem in stems for name in repo.members(stem))))
    touched |= {one.workflow for one in changed if one.on and one.on.webhook}
    return touched & repo.workflow_paths.keys(), schedules & repo.schedule_paths.keys()


def _follows(schedule: Schedule, stems: set[str]) -> bool:
    """Whether it starts after one of these files' schedules, which may be gone."""
    return any(name in stems or name.rpartition(".")[0] in stems for name in (schedule.on.names if schedule.on else ()))


def _reached(linter: Linter, workflow: Workflow, changes: Changes) -> bool:
    """Itself, or a copy that it mounts: there may be a file that only an override names."""
    if changes.reach(workflow):
        return True
    overriding = [name for name, mount in mounts_of(workflow).items() if mount.overrides]
    if any(_reached(linter, body, changes) for body in workflow.bodies.values()):
        return True
    return bool(overriding and linter.workflow(workflow.name)) and _in_copies(linter, workflow, overriding, changes)


def _in_copies(linter: Linter, parent: Workflow, names: list[str], changes: Changes) -> bool:
    mounts = mounts_of(parent)
    return any(
        changes.reach(copy) or _in_copies(linter, copy, overridden_mounts(mounts[name], copy), changes)
        for name in names
        if (copy := linter.mounted(parent, name))
    )


def _named(folder: Path, paths: Sequence[Path], every: set[str]) -> set[str]:
    """By the layout alone, so that a deleted or unreadable file has a name too."""
    if folder in paths:
        return set(every)
    firsts = {path.relative_to(folder).parts[0] for path in paths if path.is_relative_to(folder)}
    stems = {Path(first).stem for first in firsts}
    return firsts | stems | {stem.removesuffix(".tests").removesuffix(".eval") for stem in stems}
