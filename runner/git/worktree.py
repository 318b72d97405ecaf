"""Where a folder stands in git."""

from dataclasses import dataclass
from pathlib import Path

from runner.git.program import GitError, git


@dataclass(frozen=True)
class Worktree:
    repository: Path
    prefix: str
    """The folder's path inside the repository: empty, or ending in a slash."""
    commit: str | None
    """None before the first commit."""


def worktree_of(folder: Path) -> Worktree | None:
    """None outside git."""
    try:
        top, _, prefix = git(folder, "rev-parse", "--show-toplevel", "--show-prefix").partition("\n")
    except GitError:
        return None
    return Worktree(Path(top), prefix, resolve(folder, "HEAD"))


def resolve(repository: Path, ref: str) -> str | None:
    try:
        return git(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    except GitError:
        return None


def is_dirty(folder: Path) -> bool:
    """Whether any file in it differs from HEAD. A new file counts unless git ignores it."""
    return bool(git(folder, "status", "--porcelain", "--untracked-files=normal", "--", "."))
