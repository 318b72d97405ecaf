"""Running the `git` program."""

import subprocess
from pathlib import Path

from runner.core.environment import environment
from runner.core.errors import CronographError
from runner.core.processes import end_process

# Git exports these to its hooks. Left in place they would point every command at the hook's repository.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class GitError(CronographError):
    pass


def git_bytes(folder: Path, *args: str, timeout: float = 120, stdin: bytes = b"", **env: str) -> bytes:
    inherited = {name: value for name, value in environment().items() if name not in _LOCATION_VARIABLES}
    try:
        process = subprocess.Popen(
            ["git", "-C", str(folder), *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**inherited, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **env},
            start_new_session=True,
        )
    except FileNotFoundError:
        raise GitError("The git program was not found.", "Install git and put it on PATH.") from None
    with process:
        try:
            output, errors = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"git did not finish in {timeout:.0f} seconds.") from None
        finally:
            end_process(process)
    if process.returncode:
        said = " ".join(errors.decode(errors="replace").split()).removeprefix("fatal: ")
        raise GitError(f"git: {said or f'exit code {process.returncode}'}")
    return output


def git(folder: Path, *args: str, timeout: float = 120, **env: str) -> str:
    return git_bytes(folder, *args, timeout=timeout, stdin=b"", **env).decode(errors="replace").rstrip("\n")
