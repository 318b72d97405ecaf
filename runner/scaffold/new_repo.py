"""What `init` writes."""

import codecs
import zoneinfo
from pathlib import Path

import tzlocal

from runner.git.program import GitError, git
from runner.git.worktree import worktree_of
from runner.language.repo import Repo
from runner.lint.rules.timezone import is_zone
from runner.scaffold.checks import add_hook, add_job
from runner.scaffold.github_host import add_host
from runner.scaffold.gitlab_job import add_gitlab_job
from runner.scaffold.origin import Origin
from runner.scaffold.writing import Changes, holds, schema_files, template, write_new

BRIEF = "brief"
IGNORED = (".cronograph/", ".env")


def write_repo(root: Path, origin: Origin | None, ci: str = "github", host: str | None = None) -> Changes:
    changes, repo, schemas = Changes(), Repo(root), schema_files(root)
    if repo.settings_paths:
        files = {repo.settings_paths[0]: b""}
    else:
        files = {root / "cronograph.yaml": template("settings.yaml", timezone=_machine_zone(changes)).encode()}
    # A repo with workflows of its own does not want a schedule that it may have deleted.
    write_new(files | schemas | ({} if repo.workflow_paths else _brief(repo, changes)), changes)
    changes.notes += [
        f"schemas/{path.name} is not this version's. To replace it: cronograph schema {path.stem} > schemas/{path.name}"
        for path, data in schemas.items()
        if not holds(path, data)
    ]
    _ignore_state(root / ".gitignore", changes)
    top = git_top(root) or root
    folder = "" if top == root else root.relative_to(top).as_posix()
    add_hook(top, folder, origin, changes)
    (add_gitlab_job if ci == "gitlab" else add_job)(top, folder, origin, changes)
    if host:
        add_host(top, folder, origin, changes)
    return changes


def git_top(root: Path) -> Path | None:
    """The top of the repository that the root belongs to. Lying under one does not always mean that."""
    if not (worktree := worktree_of(root)):
        return None
    top = worktree.repository.resolve()
    if top == root:
        return top
    if top == Path.home().resolve() or Repo(top).settings_paths:  # someone's dotfiles, or another Cronograph repo
        return None
    try:
        git(root, "check-ignore", "--quiet", "cronograph.yaml")
    except GitError:  # which is how it says "not ignored"
        return top
    return None


def _brief(repo: Repo, changes: Changes) -> dict[Path, bytes]:
    schedule = template("schedule.yaml")
    if repo.settings_paths:
        settings = repo.document(repo.settings_paths[0]).data
        if not (isinstance(settings, dict) and settings.get("timezone")):
            schedule += f"timezone: {_machine_zone(changes)}\n"
    schedule_path = repo.schedule_paths.get(BRIEF, [repo.root / "schedules" / f"{BRIEF}.yaml"])[0]
    # The workflow comes last: until it is there, a second `init` finishes what a first one left.
    names = ("notes/this-week.md", "tests.yaml", "workflow.yaml")
    return {schedule_path: schedule.encode()} | {
        repo.root / "workflows" / BRIEF / name: template(f"brief/{name}").encode() for name in names
    }


def _machine_zone(changes: Changes) -> str:
    try:
        name = tzlocal.get_localzone_name()
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):  # the machine's settings disagree, or are not zones
        name = None
    if name and is_zone(name):
        return name
    changes.notes.append("This machine's time zone is not known, so `timezone` is UTC. Set it to yours.")
    return "UTC"


def _ignore_state(path: Path, changes: Changes) -> None:
    write_new({path: "".join(f"{entry}\n" for entry in IGNORED).encode()}, changes)
    data = path.read_bytes() if path.is_file() and not path.is_symlink() else None
    if data is None or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        changes.notes.append(
            f"Git reads .gitignore only as a plain UTF-8 file. Make it one, and add {' and '.join(IGNORED)} to it."
        )
        return
    listed = {line.rstrip().strip("/") for line in data.decode("utf-8-sig", "replace").splitlines()}
    if missing := [entry for entry in IGNORED if entry.strip("/") not in listed]:
        end = "\r\n" if b"\r\n" in data else "\n"
        start = end if data and not data.endswith(b"\n") else ""
        with path.open("ab") as file:
            file.write((start + end.join(missing) + end).encode())
        changes.files[path] = "added to"
