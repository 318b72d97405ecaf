"""Running the `git` program."""

import os
import subprocess
from pathlib import Path

from runner.base.errors import CronographError

# Git exports these to its hooks. Left in place they would point every command at the hook's repository.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class GitError(CronographError):
    pass


def git_bytes(folder: Path, *args: str, timeout: float = 120, stdin: bytes = b"", **env: str) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *args],
            input=stdin,
            capture_output=True,
            timeout=timeout,
            env={**inherited, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **env},
        )
    except FileNotFoundError:
        raise GitError("The git program was not found.", "Install git and put it on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git did not finish in {timeout:.0f} seconds.") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        raise GitError(f"git: {said or f'exit code {done.returncode}'}")
    return done.stdout


def git(folder: Path, *args: str, timeout: float = 120, **env: str) -> str:
    return git_bytes(folder, *args, timeout=timeout, stdin=b"", **env).decode(errors="replace").rstrip("\n")
