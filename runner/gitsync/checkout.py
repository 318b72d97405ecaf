"""A commit's files in a folder of their own."""

import tempfile
from pathlib import Path

from runner.base.git import git


def check_out(repository: Path, commit: str, prefix: str, destination: Path) -> Path:
    """Built beside `destination` and renamed, so a crash leaves no folder that looks whole."""
    if destination.is_dir():
        return destination
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".") as scratch:
        files = Path(scratch) / "files"
        files.mkdir()
        # An index of its own leaves the user's alone. `git archive` would drop files marked export-ignore.
        index = str(Path(scratch) / "index")
        own = ("-c", "core.sparseCheckout=false", "-c", "core.autocrlf=false", f"--work-tree={files}")
        git(repository, *own, "read-tree", f"{commit}:{prefix}", GIT_INDEX_FILE=index)
        git(repository, *own, "checkout-index", "--all", GIT_INDEX_FILE=index)
        try:
            files.rename(destination)
        except OSError:
            if not destination.is_dir():  # else another process finished first
                raise
    return destination
