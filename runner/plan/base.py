"""The version that the working tree is compared with. Every call of git that a plan needs is made here."""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from runner.core.errors import Refused
from runner.git.checkout import check_out
from runner.git.program import GitError, git, git_bytes
from runner.git.worktree import Worktree, resolve, worktree_of


@dataclass(frozen=True)
class Base:
    ref: str
    commit: str
    """The merge base of `ref` and HEAD, or failing that the tip of `ref`."""
    root: Path
    touched: tuple[str, ...]
    """The paths whose bytes may differ in the working tree. What git ignores is not among them."""
    behind_ref: bool
    """Whether `ref` has moved on since."""
    no_merge_base: Literal["shallow", "unrelated"] | None


@contextlib.contextmanager
def checked_out(root: Path, ref: str) -> Iterator[Base]:
    if not (worktree := worktree_of(root)):
        raise Refused(f"{root} is not in a git repository, so it has no base.", "Run `git init`, and commit.")
    shallow = git(root, "rev-parse", "--is-shallow-repository") == "true"
    if not (tip := resolve(root, ref)):
        raise Refused(f"The base {ref!r} is not a commit in this clone.", _how_to_fetch(worktree, ref, shallow))
    shared = _merge_base(worktree, tip)
    commit = shared or tip
    listed = git_bytes(root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--", ".")
    listed += git_bytes(root, "ls-files", "--others", "--exclude-standard", "-z")
    touched = tuple(sorted({os.fsdecode(path) for path in listed.split(b"\0") if path}))
    with tempfile.TemporaryDirectory(prefix="cronograph-plan-") as scratch:
        files = Path(scratch).resolve() / "base"
        if _has_folder(worktree, commit):
            check_out(worktree.repository, commit, worktree.prefix, files, offline=True)
        yield Base(
            ref, commit, files, touched, commit != tip, None if shared else "shallow" if shallow else "unrelated"
        )


def _merge_base(worktree: Worktree, tip: str) -> str | None:
    if not worktree.commit:
        return None
    if tip in parents(worktree.repository, worktree.commit):
        return tip
    # During a merge the working tree already holds the other side's changes.
    merging = filter(None, [resolve(worktree.repository, "MERGE_HEAD")])
    try:
        return git(worktree.repository, "merge-base", tip, worktree.commit, *merging)
    except GitError:
        return None


def parents(repository: Path, commit: str) -> list[str]:
    """A shallow clone hides a commit's parents from `rev-parse` and `merge-base`, but not from `cat-file`."""
    header = git(repository, "cat-file", "commit", commit).partition("\n\n")[0]
    return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]


def _has_folder(worktree: Worktree, commit: str) -> bool:
    try:
        return git(worktree.repository, "cat-file", "-t", f"{commit}:{worktree.prefix}") == "tree"
    except GitError:
        return False


def _how_to_fetch(worktree: Worktree, ref: str, shallow: bool) -> str:
    if not worktree.commit:
        return "This repository has no commits yet. Commit once, or `git fetch` the base."
    name = re.split(r"[~^]", ref)[0].removeprefix("origin/")
    if name != ref.removeprefix("origin/") or name in ("", "HEAD"):
        command = "git fetch --unshallow" if shallow else "git fetch origin"
    else:
        wanted = name if re.fullmatch("[0-9a-f]{40}", name) else f"{name}:refs/remotes/origin/{name}"
        command = f"git fetch {'--unshallow ' if shallow else ''}origin {shlex.quote(wanted)}"
    use = f", and use origin/{name}" if ":refs/" in command and not ref.startswith("origin/") else ""
    cause = "The clone is shallow." if shallow else "Check the name."
    return f"{cause} Fetch it with `{command}`{use}. In GitHub Actions, give actions/checkout `fetch-depth: 0`."
