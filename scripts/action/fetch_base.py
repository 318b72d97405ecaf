"""Finds the commit that the checkout should be compared with, and fetches it if the checkout is shallow."""

import base64
import os
import sys
from pathlib import Path

from job import annotate, append, event

from runner.git.program import GitError, git
from runner.git.worktree import resolve
from runner.plan.base import parents

_FETCH_SECONDS = 600


def find_base(root: Path) -> str | None:
    payload = event()
    if pull := payload.get("pull_request"):
        merged = parents(root, "HEAD")
        if merged[1:] == [pull["head"]["sha"]]:
            # GitHub's trial merge. The event's `base.sha` may be older, and would show others' changes as this one's.
            return _have(root, merged[0])
        return _with_history(root, pull["base"]["sha"])
    before = payload.get("merge_group", {}).get("base_sha") or payload.get("before", "")
    return _with_history(root, before) if before.strip("0") else None  # a new branch comes from zeros


def _have(root: Path, commit: str) -> str:
    if not resolve(root, commit):
        _fetch(root, ["--depth=1"] if _is_shallow(root) else [], commit)
    return commit


def _with_history(root: Path, base: str) -> str:
    """`plan` finds the merge base. That takes the history, unless the base is a parent."""
    if _is_shallow(root) and base not in parents(root, "HEAD"):
        _fetch(root, ["--unshallow"], base, git(root, "rev-parse", "HEAD"))
    return _have(root, base)


def _is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository") == "true"


def _fetch(root: Path, options: list[str], *commits: str) -> None:
    settings = {}
    if token := os.environ["TOKEN"]:
        # In the environment the token reaches neither the disk nor the list of processes. The empty value drops a
        # header that the checkout may have stored, since GitHub refuses two.
        key = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
        header = "Authorization: Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings = {"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_KEY_1": key}
        settings |= {"GIT_CONFIG_VALUE_0": "", "GIT_CONFIG_VALUE_1": header}
    fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", *commits)
    git(root, *fetch, timeout=_FETCH_SECONDS, **settings)


if __name__ == "__main__":
    try:
        append("GITHUB_OUTPUT", f"commit={find_base(Path(os.environ['ROOT'])) or ''}\n")
    except GitError as error:
        annotate("error", f"The base commit could not be fetched. The job needs `contents: read`. {error}")
        sys.exit(1)
