"""A commit's files in a folder of their own."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from runner.base.git import git


@contextlib.contextmanager
def building(destination: Path) -> Iterator[Path]:
    """A folder beside `destination` that is renamed to it at the end, so a crash leaves none that looks whole."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".") as scratch:
        draft = Path(scratch) / "files"
        draft.mkdir()
        yield draft
        try:
            draft.rename(destination)
        except OSError:
            if not destination.is_dir():  # else another process finished first
                raise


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
