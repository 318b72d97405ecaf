"""The workflows that ship with Cronograph, and copying one into a repo."""

import os
from collections.abc import Iterator
from pathlib import Path

from runner.core.errors import Refused, suggest
from runner.core.files import write_atomically
from runner.language.mounts import family
from runner.language.paths import references
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.scaffold.aliases import missing_aliases, settings_with
from runner.scaffold.writing import Changes, holds, schema_files, write_new


def open_gallery() -> Repo:
    """A wheel carries it. An editable install has no such copy, but lies in the clone that the copy is made from."""
    here = Path(__file__).resolve().parent
    return Repo(here / "bundled" if (here / "bundled").is_dir() else here.parent.parent)


def copy_example(gallery: Repo, name: str, repo: Repo) -> Changes:
    """With all that it mounts. Its schedules stay behind, so that nothing starts to run unasked."""
    if name not in gallery.workflow_paths:
        near = suggest(name, gallery.workflow_paths)
        hint = near if near.startswith("Did") else "`cronograph examples list` shows them."
        raise Refused(f"There is no example {name!r}.", hint)
    changes, members = Changes(), list(family(gallery, gallery.workflow(name)))
    taken = {member.name for member in members if _is_taken(member.name, gallery, repo)}
    if name in taken:
        raise Refused(
            f"{repo.relative(repo.workflow_path(name))} is there already and differs, so nothing was copied.",
            "Rename or remove it, then copy again.",
        )
    changes.notes += [
        f"{name} will mount your own {other}, which differs from the gallery's." for other in sorted(taken)
    ]
    members = [member for member in members if member.name not in taken]
    originals = sorted({path for member in members for path in _files_of(member, gallery)})
    files = {repo.root / gallery.relative(path): path.read_bytes() for path in originals}
    aliases = missing_aliases(members, gallery, repo)
    settings = settings_with(aliases, repo) if aliases else None
    schemas = {path: data for path, data in schema_files(repo.root).items() if not os.path.lexists(path)}
    write_new(files | schemas, changes)
    changes.notes += [
        f"Your {repo.relative(path)} differs from the gallery's."
        for path, data in files.items()
        if not holds(path, data)
    ]
    if settings:
        path, data = settings
        changes.files[path] = "added to" if path.exists() else "wrote"
        write_atomically(path.resolve(), data)
        listed = ", ".join(f"`{alias}`" for alias in aliases)
        changes.notes.append(f"New under `models` in {path.name}: {listed}. Point them at the models that you want.")
    return changes


def _is_taken(name: str, gallery: Repo, repo: Repo) -> bool:
    original = gallery.workflow_path(name)
    return any(
        repo.relative(path) != gallery.relative(original) or not holds(path, original.read_bytes())
        for path in repo.workflow_paths.get(name, ())
    )


def _files_of(workflow: Workflow, gallery: Repo) -> Iterator[Path]:
    name, shelf = workflow.name, gallery.root / "workflows"
    own = [gallery.own_folder(name) or gallery.workflow_path(name)]
    own += [path for kind in ("tests", "eval") for path in gallery.case_files(name, kind)]
    # What lies above the shelf is not the example's: a `git` source names the repo that it is in.
    shared = [path for reference in references(workflow) if shelf in (path := reference.path.resolve()).parents]
    for place in own + shared:
        for path in place.rglob("*") if place.is_dir() else [place]:
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in path.relative_to(shelf).parts
            ):
                yield path
