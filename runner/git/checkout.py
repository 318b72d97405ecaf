"""A commit's files in a folder of their own."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from runner.core.disk import writing_in
from runner.git.program import git


@contextlib.contextmanager
def building(destination: Path) -> Iterator[Path]:
    """A folder beside `destination` that is renamed to it at the end, so a crash leaves none that looks whole."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".") as scratch, writing_in(destination.parent):
        draft = Path(scratch) / "files"
        draft.mkdir()
        yield draft
        try:
            draft.rename(destination)
        except OSError:
            if not destination.is_dir():  # else another process finished first
                raise


def discard(path: Path) -> None:
    """Moved first, so that a crash leaves no half of it under a name that is trusted."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch, contextlib.suppress(FileNotFoundError):
        path.rename(Path(scratch) / "old")


def renew(destination: Path, write: Callable[[Path], object]) -> bool:
    """`write` makes a folder anew. Gives whether one that differed was there, and was replaced."""
    if not os.path.lexists(destination):
        write(destination)
        return False
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".") as scratch:
        write(fresh := Path(scratch) / "files")
        with contextlib.suppress(OSError):
            if destination.is_dir() and _contents(destination) == _contents(fresh):
                return False
        discard(destination)
        with building(destination) as draft:
            fresh.replace(draft)
    return True


def _contents(folder: Path) -> dict[Path, object]:
    def describe(path: Path) -> object:
        if path.is_symlink():
            return path.readlink()
        if not path.is_file():
            return path.is_dir()
        with path.open("rb") as file:
            return os.access(path, os.X_OK), hashlib.file_digest(file, "sha256").digest()

    return {path.relative_to(folder): describe(path) for path in folder.rglob("*")}


def check_out(repository: Path, commit: str, prefix: str, destination: Path, *, offline: bool = False) -> Path:
    """`offline` keeps Git LFS and a partial clone from fetching what is missing."""
    if not destination.is_dir():
        with building(destination) as draft:
            # An index of its own leaves the user's alone. `git archive` would drop files marked export-ignore.
            env = {"GIT_INDEX_FILE": str(draft.with_name("index"))}
            env |= {"GIT_LFS_SKIP_SMUDGE": "1", "GIT_NO_LAZY_FETCH": "1"} if offline else {}
            own = ("-c", "core.sparseCheckout=false", "-c", "core.autocrlf=false", f"--work-tree={draft}")
            git(repository, *own, "read-tree", f"{commit}:{prefix}", timeout=600, **env)
            git(repository, *own, "checkout-index", "--all", timeout=600, **env)
    return destination
